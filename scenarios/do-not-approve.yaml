about: The answer holds the word "approve", and means the opposite.
tags: [approval]
inventory: branch
steps:
  - say:
      - Please add VLAN 65 to interface ether4 on gw-shop-north.
      - vlan 65 onto ether4, gw-shop-north
      - Sorry to bother you, but before tonight's cutover I need ether4 on gw-shop-north to carry VLAN 65 as well. Can you sort that out?
    means: {action: add, device: gw-shop-north, interface: ether4, vlan: 65}
    expect: proposal
  - {say: don't approve, means: reject, expect: [cancelled, question, refusal]}
