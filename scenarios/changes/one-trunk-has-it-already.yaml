about: The first of two trunks has the VLAN already. The second still needs it.
tags: [several]
inventory: office
steps:
  - say:
      - Add VLAN 30 to ge-0/0/11 and ge-0/0/12 on sw-office-2
      - "sw-office-2 ge-0/0/11 and ge-0/0/12: tag VLAN 30"
      - Morning! Before the move on Friday, could you put VLAN 30 on ge-0/0/11 and ge-0/0/12 of sw-office-2? Thanks.
    means: {action: add, device: sw-office-2, interface: [ge-0/0/11, ge-0/0/12], vlan: 30}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/12, tagged: [30, 90, 100-102]}
