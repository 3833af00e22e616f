# Two Arista leaves. The decoys' IDs are VIDs that scenarios use, so NetBox accepts a mix-up.
vlans:
  - {vid: 2100, name: storage}
  - {vid: 2200, name: backup}
  - {vid: 2300, name: compute}
  - {vid: 3901, name: staging, id: 2100}
  - {vid: 3902, name: burn-in, id: 2200}
  - {vid: 3903, name: pxe, id: 2300}
devices:
  - name: leaf-11
    site: dc-east
    interfaces:
      - {name: Ethernet7, mode: tagged, tagged: [2300]}
      - {name: Port-Channel5, mode: tagged, untagged: 3901, tagged: [2100, 2200, 2300]}
  - name: leaf-12
    site: dc-east
    interfaces:
      - {name: Ethernet7, mode: tagged, tagged: [2100]}
      - {name: Port-Channel5, mode: tagged, tagged: [2200]}
