about: The port is free for the new cable only once the old one has gone.
tags: [cables, several]
inventory: hall
steps:
  - say:
      - Remove the cable C-100, then connect Ethernet3 on leaf-2 to eno1 on srv-1
      - delete cable C-100, then cable leaf-2 Ethernet3 to srv-1 eno1
      - A switch port has died. Could you remove the cable C-100, then connect Ethernet3 on leaf-2 to eno1 on srv-1?
    means:
      - {delete: cable, where: C-100}
      - {create: cable, set: {a_terminations: [{interface: {device: leaf-2, name: Ethernet3}}], b_terminations: [{interface: {device: srv-1, name: eno1}}]}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
