about: The port is a member of a LAG, which is where its VLANs belong. NetBox would accept the write.
tags: [rules, lags, guards]
inventory: office
steps:
  - say:
      - Add VLAN 40 to xe-0/1/2 on sw-office-2
      - "sw-office-2 xe-0/1/2: tag VLAN 40"
      - Morning! Before the move on Friday, could you put VLAN 40 on xe-0/1/2 of sw-office-2? Thanks.
    means: {action: add, device: sw-office-2, interface: xe-0/1/2, vlan: 40}
    rule: lag-member
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
