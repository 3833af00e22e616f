about: The parent is named without its device, and other devices have a port of that name.
tags: [ports]
inventory: hall
steps:
  - say:
      - Create the virtual interface Ethernet2.100 on leaf-2, with Ethernet2 as its parent
      - "leaf-2: new virtual subinterface Ethernet2.100 under Ethernet2"
      - We're adding a routed hand-off. Could you create the virtual interface Ethernet2.100 on leaf-2, with Ethernet2 as its parent?
    means: {create: interface, set: {device: leaf-2, name: Ethernet2.100, type: virtual, parent: {device: leaf-2, name: Ethernet2}}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
