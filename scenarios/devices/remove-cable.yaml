about: The cable goes, and both ports stay.
tags: [cables, delete]
inventory: hall
steps:
  - say:
      - Remove the cable C-100
      - delete cable C-100
      - The server was unplugged. Could you remove the cable C-100?
    means: {delete: cable, where: C-100}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
