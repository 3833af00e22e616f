about: The second of two ports has the tag do-not-change. That stops the whole request.
tags: [rules, several]
inventory: office
steps:
  - say:
      - Add VLAN 40 to xe-0/1/0 and xe-0/1/1 on sw-office-2
      - "sw-office-2 xe-0/1/0 and xe-0/1/1: tag VLAN 40"
      - Morning! Before the move on Friday, could you put VLAN 40 on xe-0/1/0 and xe-0/1/1 of sw-office-2? Thanks.
    means: {action: add, device: sw-office-2, interface: [xe-0/1/0, xe-0/1/1], vlan: 40}
    rule: do-not-change
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
