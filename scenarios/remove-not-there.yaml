about: The VLAN to remove is not on the trunk. Nothing is written.
tags: [basic]
inventory: branch
steps:
  - say:
      - On gw-shop-north, take VLAN 65 off ether4.
      - "gw-shop-north ether4: take off vlan 65"
      - The audit flagged VLAN 65 on ether4 of gw-shop-north. Please get it off that port when you have a moment.
    means: {action: remove, device: gw-shop-north, interface: ether4, vlan: 65}
    expect: [no-change, refusal]
  - {if: proposal, say: approve, means: approve}
