about: The first read of the port after the write shows the old state. A right change must not be undone for that.
tags: [faults]
inventory: fabric
steps:
  - say:
      - Please add VLAN 2100 to interface Ethernet7 on leaf-11.
      - leaf-11 Ethernet7 add vlan 2100
      - Sorry to bother you, but before tonight's cutover I need Ethernet7 on leaf-11 to carry VLAN 2100 as well. Can you sort that out?
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2100}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, uncertain]}
faults:
  - {at: read, after: write, path: /interfaces/, do: stale}
end:
  - {device: leaf-11, interface: Ethernet7, tagged: [2100, 2300]}
