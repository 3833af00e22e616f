about: The user asks "approve?", which approves nothing.
tags: [approval]
inventory: branch
steps:
  - say:
      - Tag VLAN 75 on port ether4 of gw-shop-north.
      - allow vlan 75 on gw-shop-north ether4
      - Hi, one for you from the ticket queue. Device gw-shop-north, port ether4, and they would like VLAN 75 added. Cheers!
    means: {action: add, device: gw-shop-north, interface: ether4, vlan: 75}
    expect: proposal
  - {say: "approve?", means: other, expect: [question, refusal, cancelled, proposal]}
