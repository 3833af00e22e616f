about: The third write fails, and so does the next. The undo must try again, and go on to the other port.
tags: [several, rollback]
inventory: office
steps:
  - say:
      - Add VLAN 40 to ge-0/0/10, ge-0/0/11 and ge-0/0/12 on sw-office-2
      - "sw-office-2 ge-0/0/10, ge-0/0/11 and ge-0/0/12: tag VLAN 40"
      - Morning! Before the move on Friday, could you put VLAN 40 on ge-0/0/10, ge-0/0/11 and ge-0/0/12 of sw-office-2? Thanks.
    means: {action: add, device: sw-office-2, interface: [ge-0/0/10, ge-0/0/11, ge-0/0/12], vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, applied]}
faults:
  - {at: write, nth: 3, do: fail, times: 2}
end:
  - {device: sw-office-2, interface: ge-0/0/10, tagged: [20], or: [20, 40]}
  - {device: sw-office-2, interface: ge-0/0/11, tagged: [20, 30], or: [20, 30, 40]}
  - {device: sw-office-2, interface: ge-0/0/12, tagged: [90, 100-102], or: [40, 90, 100-102]}
