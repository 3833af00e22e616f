about: A trunk with 60 VLANs loses one. The other 59 stay.
tags: [ids]
inventory: core
steps:
  - say:
      - Please remove VLAN 333 from interface Eth-Trunk2 on core-west-1.
      - drop vlan 333 from core-west-1 Eth-Trunk2
      - We finished the migration last night. Would you tidy up by removing VLAN 333 from core-west-1? It's on Eth-Trunk2.
    means: {action: remove, device: core-west-1, interface: Eth-Trunk2, vlan: 333}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: core-west-1, interface: Eth-Trunk2, tagged: [301-332, 334-360]}
