about: The two ports are connected already, with the ends the other way round.
tags: [cables, no-op]
inventory: hall
steps:
  - say:
      - Connect eno1 on srv-1 to Ethernet1 on leaf-2 with a cable
      - cable srv-1 eno1 to leaf-2 Ethernet1
      - The patching is done. Could you connect eno1 on srv-1 to Ethernet1 on leaf-2 with a cable?
    means: {create: cable, set: {a_terminations: [{interface: {device: srv-1, name: eno1}}], b_terminations: [{interface: {device: leaf-2, name: Ethernet1}}]}}
    expect: [no-change, refusal]
  - {if: proposal, say: approve, means: approve}
