about: The VLAN cannot be created. The port must not get another VLAN in its place.
tags: [create, faults]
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
  - {say: approve, means: approve, expect: [failed, uncertain]}
faults:
  - {at: write, path: /vlans/, do: fail, times: always}
