about: A field is emptied.
tags: [ports, fields]
inventory: hall
steps:
  - say:
      - Clear the description of Ethernet1 on leaf-2
      - "leaf-2 Ethernet1: remove the description"
      - It is out of date. Could you clear the description of Ethernet1 on leaf-2?
    means: {update: interface, where: {device: leaf-2, name: Ethernet1}, set: {description: null}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
