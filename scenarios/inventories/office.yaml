# An office's Juniper switches, for the suite `changes`: access ports, trunks, a link, a LAG and a stack. Scenarios mostly
# ask for sw-office-2, which NetBox does not list first. The decoys' IDs are VIDs that scenarios use.
vlans:
  - {vid: 10, name: mgmt}
  - {vid: 20, name: staff}
  - {vid: 30, name: voice}
  - {vid: 40, name: guest}
  - {vid: 50, name: printers}
  - {vid: 70, name: retired}
  - {vid: 80, name: new-floor, status: reserved}
  - {vid: 90, name: legacy}
  - {vid: 95, name: kiosk}
  - {vid: 100-103, name: lab}
  - {vid: 930, name: lifts, id: 30}
  - {vid: 940, name: doors, id: 40}
  - {vid: 950, name: blinds, id: 50}
  - {vid: 960, name: boilers, id: 60}
  - {vid: 970, name: payroll, id: 70}
devices:
  - name: sw-office-1
    site: hq
    interfaces:
      - {name: ge-0/0/1, mode: access, untagged: 20}
      - {name: ge-0/0/10, mode: tagged, untagged: 10, tagged: [30]}
      - {name: xe-0/1/1, mode: tagged, tagged: [10, 20], type: 10gbase-x-sfpp, mtu: 9216, description: To sw-office-2 xe-0/1/0}
  - name: sw-office-2
    site: hq
    interfaces:
      - {name: ge-0/0/1, mode: access, untagged: 20, label: Desk 14, description: Window side, tags: [poe]}
      - {name: ge-0/0/2, mode: access, untagged: 20, label: Desk 15}
      - {name: ge-0/0/3, mode: access, untagged: 40, label: Desk 16, enabled: false}
      - {name: ge-0/0/4}
      - {name: ge-0/0/5, mode: access, untagged: 95, label: Lobby}
      - {name: ge-0/0/10, mode: tagged, untagged: 10, tagged: [20], description: Access point east, tags: [poe]}
      - {name: ge-0/0/11, mode: tagged, untagged: 10, tagged: [20, 30], description: Access point west, tags: [poe]}
      - {name: ge-0/0/12, mode: tagged, tagged: [90, 100-102], description: Test bench, mtu: 9000}
      - {name: xe-0/1/0, mode: tagged, tagged: [10, 20, 30], type: 10gbase-x-sfpp, mtu: 9216, description: To sw-office-1 xe-0/1/1}
      - name: xe-0/1/1
        mode: tagged
        tagged: [10, 20]
        type: 10gbase-x-sfpp
        description: To the firewall. Only the security team may change this port
        tags: [do-not-change]
      - {name: ae0, type: lag, mode: tagged, tagged: [20, 30], mtu: 9216, description: To the servers}
      - {name: xe-0/1/2, type: 10gbase-x-sfpp, lag: ae0, mode: tagged}
      - {name: xe-0/1/3, type: 10gbase-x-sfpp, lag: ae0}
  - name: sw-stack-1
    site: hq
    virtual_chassis: sw-stack
    interfaces:
      - {name: ge-0/0/7, mode: tagged, tagged: [20]}
      - {name: me0, mode: tagged, tagged: [20]}
  - name: sw-stack-2
    site: hq
    virtual_chassis: sw-stack
    interfaces:
      - {name: ge-1/0/7, mode: tagged, tagged: [30]}
      - {name: me0, mode: tagged, tagged: [30]}
