# Two Huawei core switches with large trunks. The decoys' IDs are VIDs that scenarios use.
vlans:
  - {vid: 301-420, name: tenant}
  - {vid: 450, name: new-tenant}
  - {vid: 3450, name: inspection, id: 450}
  - {vid: 3333, name: mirror, id: 333}
devices:
  - name: core-west-1
    site: dc-west
    interfaces:
      - {name: Eth-Trunk1, mode: tagged, tagged: 301-420}
      - {name: Eth-Trunk2, mode: tagged, tagged: 301-360}
  - name: core-west-2
    site: dc-west
    interfaces:
      - {name: Eth-Trunk1, mode: tagged, tagged: [301]}
      - {name: Eth-Trunk2, mode: tagged, tagged: [333]}
