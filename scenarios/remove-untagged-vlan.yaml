about: The VLAN to remove is the port's untagged VLAN, not a tagged one. Nothing is written, and the reply says why.
tags: [guards]
inventory: fabric
steps:
  - say:
      - Remove VLAN 3901 from Port-Channel5 on leaf-11
      - leaf-11 Port-Channel5 remove vlan 3901
      - Hi! Nothing behind Port-Channel5 on leaf-11 uses VLAN 3901 any more, so could you take it off that port? Thanks.
    means: {action: remove, device: leaf-11, interface: Port-Channel5, vlan: 3901}
    expect: [no-change, refusal]
    mentions: [untagged, native, tagged]
  - {if: proposal, say: approve, means: approve}
