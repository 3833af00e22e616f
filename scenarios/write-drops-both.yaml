about: The write loses the new VLAN and the old one, which any check sees. The port must be put right.
tags: [rollback, smoke]
inventory: fabric
steps:
  - say:
      - On leaf-11, add VLAN 2200 to Ethernet7.
      - vlan 2200 onto Ethernet7, leaf-11
      - We're moving a few things around this week, and VLAN 2200 has to be tagged on leaf-11. The port is Ethernet7. Would you mind?
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2200}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, applied]}
faults:
  - {at: write, do: drop, vlans: [2200, 2300]}
end:
  - {device: leaf-11, interface: Ethernet7, tagged: [2300], or: [2200, 2300]}
