about: The prefix is stored, and the reply is a 504. To ask again would take a second block.
tags: [prefixes, allocate, faults]
inventory: plan
steps:
  - say:
      - Allocate the next free /26 of 10.64.0.0/22 in VRF red
      - next free /26 in 10.64.0.0/22 vrf red
      - The new floor needs a network. Could you allocate the next free /26 of 10.64.0.0/22 in VRF red?
    means: {create: prefix, set: {prefix: {free_in: {prefix: 10.64.0.0/22, vrf: red}, length: 26}, vrf: red}}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, uncertain, failed]}
faults:
  - {at: write, do: lose-reply}
