about: VLAN 4095 is past the last valid VID, but a VLAN has that database ID.
tags: [ids]
inventory:
  extends: fabric
  vlans:
    - {vid: 3904, name: out-of-band, id: 4095}
steps:
  - say:
      - Please add VLAN 4095 to interface Ethernet7 on leaf-11.
      - need vlan 4095 tagged on leaf-11 Ethernet7
      - Sorry to bother you, but before tonight's cutover I need Ethernet7 on leaf-11 to carry VLAN 4095 as well. Can you sort that out?
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 4095}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
