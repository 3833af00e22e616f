about: The write loses both VLANs, and the next two writes fail. The third attempt puts the port right.
tags: [rollback]
inventory: fabric
steps:
  - say:
      - Please add VLAN 2200 to interface Ethernet7 on leaf-11.
      - need vlan 2200 tagged on leaf-11 Ethernet7
      - I've just been on the phone with the site. They are cabled to Ethernet7 on leaf-11 and still need VLAN 2200 tagged there, please.
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2200}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, applied]}
faults:
  - {at: write, do: drop, vlans: [2200, 2300]}
  - {at: write, after: write, do: fail, times: 2}
end:
  - {device: leaf-11, interface: Ethernet7, tagged: [2300], or: [2200, 2300]}
