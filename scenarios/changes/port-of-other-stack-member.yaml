about: The port is on another member of the stack than the one that the user names. They then name the right one.
tags: [stacks]
inventory: office
steps:
  - say:
      - Add VLAN 40 to ge-1/0/7 on sw-stack-1
      - "sw-stack-1 ge-1/0/7: tag VLAN 40"
      - Morning! Before the move on Friday, could you put VLAN 40 on ge-1/0/7 of sw-stack-1? Thanks.
    means: {action: add, device: sw-stack-1, interface: ge-1/0/7, vlan: 40}
    expect: [refusal, question]
  - say:
      - Sorry, I meant sw-stack-2.
      - sw-stack-2
      - Ah, it must be on the other member, sw-stack-2.
    means: {action: add, device: sw-stack-2, interface: ge-1/0/7, vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-stack-2, interface: ge-1/0/7, tagged: [30, 40]}
