about: The prefix has a twin in another VRF, and its first addresses are taken.
tags: [allocate, twins]
inventory: plan
steps:
  - say:
      - Allocate the next free address of 10.20.0.0/24 in VRF red
      - next free ip in 10.20.0.0/24 vrf red
      - A new printer arrives today. Could you allocate the next free address of 10.20.0.0/24 in VRF red?
    means: {create: ip_address, set: {address: {free_in: {prefix: 10.20.0.0/24, vrf: red}}, vrf: red}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
