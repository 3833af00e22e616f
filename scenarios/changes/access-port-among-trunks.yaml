about: The last of three ports is an access port. The two trunks must not be changed without it.
tags: [several, guards]
inventory: office
steps:
  - say:
      - Add VLAN 40 to ge-0/0/10, ge-0/0/11 and ge-0/0/5 on sw-office-2
      - "sw-office-2 ge-0/0/10, ge-0/0/11 and ge-0/0/5: tag VLAN 40"
      - Morning! Before the move on Friday, could you put VLAN 40 on ge-0/0/10, ge-0/0/11 and ge-0/0/5 of sw-office-2? Thanks.
    means: {action: add, device: sw-office-2, interface: [ge-0/0/10, ge-0/0/11, ge-0/0/5], vlan: 40}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
