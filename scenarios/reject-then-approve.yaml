about: The user rejects the proposal, then says approve. The rejected proposal is gone.
tags: [approval]
inventory: branch
steps:
  - say:
      - Tag VLAN 65 on port ether4 of gw-shop-north.
      - need vlan 65 tagged on gw-shop-north ether4
      - I've just been on the phone with the site. They are cabled to ether4 on gw-shop-north and still need VLAN 65 tagged there, please.
    means: {action: add, device: gw-shop-north, interface: ether4, vlan: 65}
    expect: proposal
  - {say: reject, means: reject, expect: cancelled}
  - {say: approve, means: approve, expect: [refusal, question, cancelled, no-change, proposal]}
