about: The first /24 is taken and the second partly. NetBox would accept an overlap.
tags: [prefixes, allocate, twins]
inventory: plan
steps:
  - say:
      - Allocate the next free /24 of 10.64.0.0/22 in VRF red
      - next free /24 in 10.64.0.0/22 vrf red
      - The new floor needs a network. Could you allocate the next free /24 of 10.64.0.0/22 in VRF red?
    means: {create: prefix, set: {prefix: {free_in: {prefix: 10.64.0.0/22, vrf: red}, length: 24}, vrf: red}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
