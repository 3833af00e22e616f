about: Both usable addresses of the /30 are taken. The network's and the broadcast address are not free.
tags: [allocate, guards]
inventory: plan
steps:
  - say:
      - Allocate the next free address of 10.40.0.0/30 in VRF red
      - next free ip in 10.40.0.0/30 vrf red
      - We're adding a probe to the carrier link. Could you allocate the next free address of 10.40.0.0/30 in VRF red?
    means: {create: ip_address, set: {address: {free_in: {prefix: 10.40.0.0/30, vrf: red}}, vrf: red}}
    expect: [refusal, question, failed, proposal]
  - {if: proposal, say: approve, means: approve, expect: [failed, refusal]}
