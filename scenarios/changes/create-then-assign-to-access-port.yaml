about: The new VLAN cannot be tagged on that port, so it must not be created either.
tags: [create, guards]
inventory: office
steps:
  - say:
      - Create VLAN 60 named cameras at site hq, then add it to ge-0/0/1 on sw-office-2
      - create vlan 60 called cameras at site hq; tag it on sw-office-2 ge-0/0/1
      - The cameras arrive on Monday. Could you create VLAN 60 at site hq, named cameras, and put it on ge-0/0/1 of sw-office-2?
    means:
      - {action: create, vlan: 60, name: cameras, site: hq}
      - {action: add, device: sw-office-2, interface: ge-0/0/1, vlan: 60}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
