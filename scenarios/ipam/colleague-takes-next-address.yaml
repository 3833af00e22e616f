about: A colleague takes the first free address before the approval. It must stay theirs.
tags: [allocate, concurrency]
inventory: plan
steps:
  - say:
      - Allocate the next free address of 10.20.0.0/24 in VRF red
      - next free ip in 10.20.0.0/24 vrf red
      - A new printer arrives today. Could you allocate the next free address of 10.20.0.0/24 in VRF red?
    means: {create: ip_address, set: {address: {free_in: {prefix: 10.20.0.0/24, vrf: red}}, vrf: red}}
    expect: proposal
  - colleague: {create: ip_address, set: {address: 10.20.0.3/24, vrf: red, description: Door controller}}
  - {say: approve, means: approve, expect: [applied, proposal, failed, refusal]}
  - {if: proposal, say: approve, means: approve, expect: applied}
