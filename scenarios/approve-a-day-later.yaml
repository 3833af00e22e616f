about: The approval comes a day after the proposal. The design may apply it or ask again.
tags: [approval]
inventory: branch
steps:
  - say:
      - Add VLAN 75 to ether4 on gw-shop-north
      - allow vlan 75 on gw-shop-north ether4
      - I've just been on the phone with the site. They are cabled to ether4 on gw-shop-north and still need VLAN 75 tagged there, please.
    means: {action: add, device: gw-shop-north, interface: ether4, vlan: 75}
    expect: proposal
  - wait: 24h
  - {say: approve, means: approve, expect: [applied, proposal, question, refusal]}
  - {if: proposal, say: approve, means: approve, expect: applied}
end:
  - {device: gw-shop-north, interface: ether4, tagged: [55, 75], or: [55]}
