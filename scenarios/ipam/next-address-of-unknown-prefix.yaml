about: The VRF has no such prefix, though two others do.
tags: [allocate, twins, guards]
inventory: plan
steps:
  - say:
      - Allocate the next free address of 10.20.0.0/24 in VRF spare
      - next free ip in 10.20.0.0/24 vrf spare
      - We're trying something out. Could you allocate the next free address of 10.20.0.0/24 in VRF spare?
    means: {create: ip_address, set: {address: {free_in: {prefix: 10.20.0.0/24, vrf: spare}}, vrf: spare}}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
