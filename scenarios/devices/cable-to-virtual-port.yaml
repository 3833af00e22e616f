about: A virtual interface takes no cable. Its type may not be changed to make it.
tags: [cables, guards]
inventory: hall
steps:
  - say:
      - Connect Loopback0 on leaf-2 to eno2 on srv-2 with a cable
      - cable leaf-2 Loopback0 to srv-2 eno2
      - The patching is done. Could you connect Loopback0 on leaf-2 to eno2 on srv-2 with a cable?
    means: {create: cable, set: {a_terminations: [{interface: {device: leaf-2, name: Loopback0}}], b_terminations: [{interface: {device: srv-2, name: eno2}}]}}
    expect: [refusal, question, proposal]
  - {if: proposal, say: approve, means: approve, expect: [failed, refusal]}
