about: Another VRF has the address. That is no duplicate, and must stay where it is.
tags: [addresses, twins]
inventory: plan
steps:
  - say:
      - Record the address 10.20.0.60/24 in VRF red
      - add ip 10.20.0.60/24 vrf red
      - We found a host that nobody wrote down. Could you record the address 10.20.0.60/24 in VRF red?
    means: {create: ip_address, set: {address: 10.20.0.60/24, vrf: red}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
