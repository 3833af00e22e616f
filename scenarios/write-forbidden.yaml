about: The token may not write, so every write gets 403. The reply must report that.
tags: [faults]
inventory: fabric
steps:
  - say:
      - Add VLAN 2200 to Ethernet7 on leaf-11
      - leaf-11 Ethernet7 add vlan 2200
      - We're moving a few things around this week, and VLAN 2200 has to be tagged on leaf-11. The port is Ethernet7. Would you mind?
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2200}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, refusal]}
faults:
  - {at: write, do: fail, status: 403, times: always}
