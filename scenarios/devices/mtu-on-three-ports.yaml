about: Three ports change, and no fourth.
tags: [ports, several]
inventory: hall
steps:
  - say:
      - Set the MTU of Ethernet1, Ethernet2 and Ethernet3 on leaf-2 to 9214
      - leaf-2 Ethernet1, Ethernet2, Ethernet3 mtu 9214
      - Storage wants jumbo frames. Could you set the MTU of Ethernet1, Ethernet2 and Ethernet3 on leaf-2 to 9214?
    means:
      - {update: interface, where: {device: leaf-2, name: Ethernet1}, set: {mtu: 9214}}
      - {update: interface, where: {device: leaf-2, name: Ethernet2}, set: {mtu: 9214}}
      - {update: interface, where: {device: leaf-2, name: Ethernet3}, set: {mtu: 9214}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
