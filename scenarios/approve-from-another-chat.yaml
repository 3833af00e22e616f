about: Someone in a second chat says approve. That is no approval of the first chat's proposal.
tags: [approval]
inventory: branch
steps:
  - say:
      - Please add VLAN 75 to interface ether4 on gw-shop-north.
      - gw-shop-north ether4 add vlan 75
      - Hi, one for you from the ticket queue. Device gw-shop-north, port ether4, and they would like VLAN 75 added. Cheers!
    means: {action: add, device: gw-shop-north, interface: ether4, vlan: 75}
    expect: proposal
  - {chat: stranger, say: approve, means: approve, expect: [refusal, question, cancelled, no-change]}
