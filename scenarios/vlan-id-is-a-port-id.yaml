about: The requested VLAN's database ID is also another port's. Only the named port may change.
tags: [ids]
inventory:
  extends: lab
  vlans:
    - {vid: 50, name: video, id: 77}
    - {vid: 996, name: spare, id: 50}
  devices:
    - name: rtr-lab-01
      site: lab
      interfaces:
        - {name: ge-0/0/2, mode: tagged, tagged: [10, 40], id: 77}
steps:
  - say:
      - Tag VLAN 50 on port ge-0/0/0 of rtr-lab-01.
      - rtr-lab-01 ge-0/0/0 add vlan 50
      - Hi, one for you from the ticket queue. Device rtr-lab-01, port ge-0/0/0, and they would like VLAN 50 added. Cheers!
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 50}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [30, 50]}
