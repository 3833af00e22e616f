# Two Juniper routers. The decoys' IDs are VIDs that scenarios use, so NetBox accepts a mix-up.
vlans:
  - {vid: 10, name: mgmt}
  - {vid: 20, name: voice}
  - {vid: 30, name: data}
  - {vid: 40, name: guest}
  - {vid: 999, name: quarantine, id: 20}
  - {vid: 998, name: sinkhole, id: 30}
  - {vid: 997, name: parking, id: 40}
devices:
  - name: rtr-lab-01
    site: lab
    interfaces:
      - {name: ge-0/0/0, mode: tagged, untagged: 10, tagged: [30]}
      - {name: ge-0/0/2, mode: tagged, tagged: [10, 40]}
  - name: rtr-lab-02
    site: lab
    interfaces:
      - {name: ge-0/0/0, mode: tagged, tagged: [40]}
      - {name: ge-0/0/2, mode: tagged, tagged: [20]}
