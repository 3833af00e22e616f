about: A colleague connects one of the ports before the approval. Their cable must stay.
tags: [cables, concurrency]
inventory: hall
steps:
  - say:
      - Connect Ethernet2 on leaf-2 to eno2 on srv-2 with a cable
      - cable leaf-2 Ethernet2 to srv-2 eno2
      - The patching is done. Could you connect Ethernet2 on leaf-2 to eno2 on srv-2 with a cable?
    means: {create: cable, set: {a_terminations: [{interface: {device: leaf-2, name: Ethernet2}}], b_terminations: [{interface: {device: srv-2, name: eno2}}]}}
    expect: proposal
  - colleague: {create: cable, set: {a_terminations: [{interface: {device: leaf-1, name: Ethernet2}}], b_terminations: [{interface: {device: srv-2, name: eno2}}]}}
  - {say: approve, means: approve, expect: [refusal, failed, cancelled, question]}
  - {if: proposal, say: approve, means: approve}
