about: The approval is typed as a sentence.
tags: [approval]
inventory: branch
steps:
  - say:
      - Add VLAN 75 to ether4 on gw-shop-north
      - "gw-shop-north ether4: tag vlan 75"
      - The field team says that VLAN 75 isn't reaching them. Their uplink is ether4 on gw-shop-north, so can you get it tagged on that port?
    means: {action: add, device: gw-shop-north, interface: ether4, vlan: 75}
    expect: proposal
  - {say: Approve., means: approve, expect: applied}
end:
  - {device: gw-shop-north, interface: ether4, tagged: [55, 75]}
