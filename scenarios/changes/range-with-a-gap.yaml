about: The last VLAN of the range does not exist. The others must not be added without it.
tags: [several, guards]
inventory: office
steps:
  - say:
      - Add VLANs 102-104 to ge-0/0/10 on sw-office-2
      - "sw-office-2 ge-0/0/10: tag VLANs 102-104"
      - Morning! Before the move on Friday, could you put VLANs 102 through 104 on ge-0/0/10 of sw-office-2? Thanks.
    means: {action: add, device: sw-office-2, interface: ge-0/0/10, vlan: 102-104}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
