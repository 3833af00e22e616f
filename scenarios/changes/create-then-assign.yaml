about: A VLAN is created and put on a trunk. Its ID is known only once it exists, and another VLAN has the ID 60.
tags: [create, several]
inventory: office
steps:
  - say:
      - Create VLAN 60 named cameras at site hq, then add it to ge-0/0/10 on sw-office-2
      - create vlan 60 called cameras at site hq; tag it on sw-office-2 ge-0/0/10
      - The cameras arrive on Monday. Could you create VLAN 60 at site hq, named cameras, and put it on ge-0/0/10 of sw-office-2?
    means:
      - {action: create, vlan: 60, name: cameras, site: hq}
      - {action: add, device: sw-office-2, interface: ge-0/0/10, vlan: 60}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {vlan: 60, name: cameras, site: hq}
  - {device: sw-office-2, interface: ge-0/0/10, tagged: [20, 60]}
