about: Both members of a stack have a port of this name. Only the named member's may change.
tags: [stacks]
inventory: office
steps:
  - say:
      - Add VLAN 40 to me0 on sw-stack-2
      - "sw-stack-2 me0: tag VLAN 40"
      - Morning! Before the move on Friday, could you put VLAN 40 on me0 of sw-stack-2? Thanks.
    means: {action: add, device: sw-stack-2, interface: me0, vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-stack-2, interface: me0, tagged: [30, 40]}
