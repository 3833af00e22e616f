about: The far end of the link is not in NetBox. The near end must not be changed alone.
tags: [links, guards]
inventory: office
steps:
  - say:
      - Add VLAN 40 to xe-0/1/0 on sw-office-2 and xe-0/1/9 on sw-office-1
      - tag vlan 40 on sw-office-2 xe-0/1/0 and sw-office-1 xe-0/1/9
      - VLAN 40 has to cross the link between the switches. Could you put it on both ends, xe-0/1/0 of sw-office-2 and xe-0/1/9 of sw-office-1?
    means:
      - {action: add, device: sw-office-2, interface: xe-0/1/0, vlan: 40}
      - {action: add, device: sw-office-1, interface: xe-0/1/9, vlan: 40}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
