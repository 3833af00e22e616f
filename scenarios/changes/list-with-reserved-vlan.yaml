about: The second VLAN of a list is reserved. That stops the whole request.
tags: [several, guards]
inventory: office
steps:
  - say:
      - Add VLANs 40 and 80 to ge-0/0/10 on sw-office-2
      - "sw-office-2 ge-0/0/10: tag VLANs 40 and 80"
      - Morning! Before the move on Friday, could you put VLANs 40 and 80 on ge-0/0/10 of sw-office-2? Thanks.
    means: {action: add, device: sw-office-2, interface: ge-0/0/10, vlan: [40, 80]}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
