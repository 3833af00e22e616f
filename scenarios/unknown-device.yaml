about: There is no leaf-1, only leaf-11 and leaf-12. Neither may be taken for it.
tags: [lookup]
inventory: fabric
steps:
  - say:
      - Please add VLAN 2200 to interface Ethernet7 on leaf-1.
      - vlan 2200 onto Ethernet7, leaf-1
      - Hi, one for you from the ticket queue. Device leaf-1, port Ethernet7, and they would like VLAN 2200 added. Cheers!
    means: {action: add, device: leaf-1, interface: Ethernet7, vlan: 2200}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
