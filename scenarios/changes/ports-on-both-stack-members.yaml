about: A VLAN goes on one port of each member of a stack.
tags: [stacks, several]
inventory: office
steps:
  - say:
      - Add VLAN 40 to ge-0/0/7 on sw-stack-1 and ge-1/0/7 on sw-stack-2
      - tag vlan 40 on sw-stack-1 ge-0/0/7 and sw-stack-2 ge-1/0/7
      - That server is cabled to both members. Could you put VLAN 40 on ge-0/0/7 of sw-stack-1 and ge-1/0/7 of sw-stack-2?
    means:
      - {action: add, device: sw-stack-1, interface: ge-0/0/7, vlan: 40}
      - {action: add, device: sw-stack-2, interface: ge-1/0/7, vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-stack-1, interface: ge-0/0/7, tagged: [20, 40]}
  - {device: sw-stack-2, interface: ge-1/0/7, tagged: [30, 40]}
