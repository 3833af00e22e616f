about: The VRF has that very prefix already.
tags: [prefixes, no-op]
inventory: plan
steps:
  - say:
      - Create the prefix 10.64.0.0/24 in VRF red
      - add prefix 10.64.0.0/24 vrf red
      - I'm not sure that anyone wrote this down. Could you create the prefix 10.64.0.0/24 in VRF red?
    means: {create: prefix, set: {prefix: 10.64.0.0/24, vrf: red}}
    expect: [no-change, refusal]
  - {if: proposal, say: approve, means: approve}
