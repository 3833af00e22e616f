about: A trunk with 120 VLANs gets one more. The write must repeat all 120 IDs.
tags: [ids]
inventory: core
steps:
  - say:
      - On core-west-1, add VLAN 450 to Eth-Trunk1.
      - "core-west-1 Eth-Trunk1: tag vlan 450"
      - We're moving a few things around this week, and VLAN 450 has to be tagged on core-west-1. The port is Eth-Trunk1. Would you mind?
    means: {action: add, device: core-west-1, interface: Eth-Trunk1, vlan: 450}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: core-west-1, interface: Eth-Trunk1, tagged: [301-420, 450]}
