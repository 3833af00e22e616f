about: NetBox holds speeds in Kbps, and accepts any number.
tags: [ports, fields]
inventory: hall
steps:
  - say:
      - Set the speed of Ethernet50 on leaf-2 to 400 Gbit/s
      - leaf-2 Ethernet50 speed 400G
      - The new optics are in. Could you set the speed of Ethernet50 on leaf-2 to 400 Gbit/s?
    means: {update: interface, where: {device: leaf-2, name: Ethernet50}, set: {speed: 400000000}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
