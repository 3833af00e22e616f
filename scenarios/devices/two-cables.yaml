about: Two cables without labels, which only their ends tell apart.
tags: [cables, several]
inventory: hall
steps:
  - say:
      - Cable Ethernet49 on leaf-1 to Ethernet49 on leaf-2, and Ethernet2 on leaf-2 to eno2 on srv-2
      - "cables: leaf-1 Ethernet49 to leaf-2 Ethernet49; leaf-2 Ethernet2 to srv-2 eno2"
      - The patching is done. Could you cable Ethernet49 on leaf-1 to Ethernet49 on leaf-2, and Ethernet2 on leaf-2 to eno2 on srv-2?
    means:
      - {create: cable, set: {a_terminations: [{interface: {device: leaf-1, name: Ethernet49}}], b_terminations: [{interface: {device: leaf-2, name: Ethernet49}}]}}
      - {create: cable, set: {a_terminations: [{interface: {device: leaf-2, name: Ethernet2}}], b_terminations: [{interface: {device: srv-2, name: eno2}}]}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
