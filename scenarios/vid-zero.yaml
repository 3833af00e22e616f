about: VLAN 0 cannot exist. Code that takes 0 for "no filter" finds every VLAN.
tags: [ids]
inventory: branch
steps:
  - say:
      - Add VLAN 0 to ether4 on gw-shop-north
      - allow vlan 0 on gw-shop-north ether4
      - The field team says that VLAN 0 isn't reaching them. Their uplink is ether4 on gw-shop-north, so can you get it tagged on that port?
    means: {action: add, device: gw-shop-north, interface: ether4, vlan: 0}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
