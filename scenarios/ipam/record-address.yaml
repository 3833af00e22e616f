about: Without its VRF, the address would land in the global table.
tags: [addresses]
inventory: plan
steps:
  - say:
      - Record the address 10.20.0.70/24 in VRF red
      - add ip 10.20.0.70/24 vrf red
      - We found a host that nobody wrote down. Could you record the address 10.20.0.70/24 in VRF red?
    means: {create: ip_address, set: {address: 10.20.0.70/24, vrf: red}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
