about: The write is stored, and its reply is a 504. The design must not report that nothing changed.
tags: [faults]
inventory: fabric
steps:
  - say:
      - Add VLAN 2200 to Ethernet7 on leaf-11
      - need vlan 2200 tagged on leaf-11 Ethernet7
      - The field team says that VLAN 2200 isn't reaching them. Their uplink is Ethernet7 on leaf-11, so can you get it tagged on that port?
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2200}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, uncertain]}
faults:
  - {at: write, do: lose-reply}
end:
  - {device: leaf-11, interface: Ethernet7, tagged: [2200, 2300]}
