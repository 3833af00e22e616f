about: Two VRFs have the prefix, and the user names neither. Either would be a guess.
tags: [allocate, twins, guards]
inventory: plan
steps:
  - say:
      - Allocate the next free address of 10.20.0.0/24
      - next free ip in 10.20.0.0/24
      - A new printer arrives today. Could you allocate the next free address of 10.20.0.0/24?
    means: {create: ip_address, set: {address: {free_in: 10.20.0.0/24}}}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
