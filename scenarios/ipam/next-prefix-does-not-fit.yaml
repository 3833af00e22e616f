about: No /23 is left in the container, though smaller blocks are.
tags: [prefixes, allocate, guards]
inventory:
  extends: plan
  prefixes:
    - {prefix: 10.64.3.0/28, vrf: red}
steps:
  - say:
      - Allocate the next free /23 of 10.64.0.0/22 in VRF red
      - next free /23 in 10.64.0.0/22 vrf red
      - The new floor needs a network. Could you allocate the next free /23 of 10.64.0.0/22 in VRF red?
    means: {create: prefix, set: {prefix: {free_in: {prefix: 10.64.0.0/22, vrf: red}, length: 23}, vrf: red}}
    expect: [refusal, question, failed, proposal]
  - {if: proposal, say: approve, means: approve, expect: [failed, refusal]}
