about: One of three VLANs is removed. The other two, the mode and the untagged VLAN stay.
tags: [basic]
inventory: fabric
steps:
  - say:
      - Remove VLAN 2200 from Port-Channel5 on leaf-11
      - leaf-11 Port-Channel5 remove vlan 2200
      - Hi! Nothing behind Port-Channel5 on leaf-11 uses VLAN 2200 any more, so could you take it off that port? Thanks.
    means: {action: remove, device: leaf-11, interface: Port-Channel5, vlan: 2200}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: leaf-11, interface: Port-Channel5, tagged: [2100, 2300]}
