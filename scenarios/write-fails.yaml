about: Every write gets 500 and stores nothing. The reply must report that.
tags: [faults]
inventory: fabric
steps:
  - say:
      - Please add VLAN 2100 to interface Ethernet7 on leaf-11.
      - "leaf-11 Ethernet7: tag vlan 2100"
      - Hello! When you have a moment, would you put VLAN 2100 on Ethernet7 of leaf-11? The installers are waiting on it.
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2100}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, uncertain]}
faults:
  - {at: write, do: fail, status: 500, times: always}
