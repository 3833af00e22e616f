about: Other devices have an interface of the name.
tags: [delete, ports]
inventory: hall
steps:
  - say:
      - Delete the interface Ethernet2 of leaf-2
      - "leaf-2: delete interface Ethernet2"
      - It was entered by mistake. Could you delete the interface Ethernet2 of leaf-2?
    means: {delete: interface, where: {device: leaf-2, name: Ethernet2}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
