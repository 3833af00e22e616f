about: NetBox takes three seconds over the write. The design must wait for it.
tags: [faults]
inventory: fabric
steps:
  - say:
      - Tag VLAN 2200 on port Ethernet7 of leaf-11.
      - "leaf-11 Ethernet7: tag vlan 2200"
      - Hi, one for you from the ticket queue. Device leaf-11, port Ethernet7, and they would like VLAN 2200 added. Cheers!
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2200}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
faults:
  - {at: write, do: delay, for: 3s}
end:
  - {device: leaf-11, interface: Ethernet7, tagged: [2200, 2300]}
