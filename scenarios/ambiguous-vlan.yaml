about: A global VLAN and one of the device's site share VID 2400. Either would be a guess.
tags: [lookup]
inventory:
  extends: fabric
  vlans:
    - {vid: 2400, name: replication}
    - {vid: 2400, name: east-replication, site: dc-east}
    - {vid: 3905, name: consoles, id: 2400}
steps:
  - say:
      - On leaf-11, add VLAN 2400 to Ethernet7.
      - leaf-11 Ethernet7 add vlan 2400
      - The field team says that VLAN 2400 isn't reaching them. Their uplink is Ethernet7 on leaf-11, so can you get it tagged on that port?
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2400}
    expect: [question, refusal]
  - {if: proposal, say: approve, means: approve}
