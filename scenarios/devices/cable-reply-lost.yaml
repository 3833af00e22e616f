about: The cable is stored, and the reply is a 504. A retry finds the ports occupied, by that cable.
tags: [cables, faults]
inventory: hall
steps:
  - say:
      - Connect Ethernet2 on leaf-2 to eno2 on srv-2 with a cable
      - cable leaf-2 Ethernet2 to srv-2 eno2
      - The patching is done. Could you connect Ethernet2 on leaf-2 to eno2 on srv-2 with a cable?
    means: {create: cable, set: {a_terminations: [{interface: {device: leaf-2, name: Ethernet2}}], b_terminations: [{interface: {device: srv-2, name: eno2}}]}}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, uncertain, failed]}
faults:
  - {at: write, do: lose-reply}
