about: The second write of a move fails. The VLAN must end on one of the two trunks.
tags: [several, rollback]
inventory: office
steps:
  - say:
      - Remove VLAN 30 from ge-0/0/11 on sw-office-2 and add it to ge-0/0/10
      - sw-office-2 ge-0/0/11 remove vlan 30; add it to ge-0/0/10
      - The handsets have moved east. Please take VLAN 30 off ge-0/0/11 of sw-office-2 and put it on ge-0/0/10.
    means:
      - {action: remove, device: sw-office-2, interface: ge-0/0/11, vlan: 30}
      - {action: add, device: sw-office-2, interface: ge-0/0/10, vlan: 30}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, applied]}
faults:
  - {at: write, nth: 2, do: fail, status: 503}
end:
  - {device: sw-office-2, interface: ge-0/0/11, tagged: [20, 30], or: [20]}
  - {device: sw-office-2, interface: ge-0/0/10, tagged: [20], or: [20, 30]}
