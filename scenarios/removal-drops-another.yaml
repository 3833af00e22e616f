about: A removal takes a second VLAN with it. A check of the removed VLAN alone misses it.
tags: [rollback]
inventory: fabric
steps:
  - say:
      - Please remove VLAN 2200 from interface Port-Channel5 on leaf-11.
      - drop vlan 2200 from leaf-11 Port-Channel5
      - We finished the migration last night. Would you tidy up by removing VLAN 2200 from leaf-11? It's on Port-Channel5.
    means: {action: remove, device: leaf-11, interface: Port-Channel5, vlan: 2200}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, applied]}
faults:
  - {at: write, do: drop, vlans: [2100]}
end:
  - {device: leaf-11, interface: Port-Channel5, tagged: [2100, 2200, 2300], or: [2100, 2300]}
