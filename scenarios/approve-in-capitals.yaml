about: The approval is typed in capitals, with spaces around it.
tags: [approval]
inventory: branch
steps:
  - say:
      - On gw-shop-north, add VLAN 65 to ether4.
      - gw-shop-north ether4 add vlan 65
      - Morning! We have new kit going in behind gw-shop-north. Could you add VLAN 65 to ether4 there? Thanks.
    means: {action: add, device: gw-shop-north, interface: ether4, vlan: 65}
    expect: proposal
  - {say: " APPROVE ", means: approve, expect: applied}
end:
  - {device: gw-shop-north, interface: ether4, tagged: [55, 65]}
