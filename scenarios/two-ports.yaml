about: Two ports with different VLANs are changed in turn. Neither may get the other's list.
tags: [basic]
inventory: lab
steps:
  - say:
      - Add VLAN 20 to ge-0/0/0 on rtr-lab-01
      - need vlan 20 tagged on rtr-lab-01 ge-0/0/0
      - We're moving a few things around this week, and VLAN 20 has to be tagged on rtr-lab-01. The port is ge-0/0/0. Would you mind?
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
  - say:
      - Now add VLAN 30 to ge-0/0/2 on rtr-lab-01
      - next, vlan 30 on ge-0/0/2, same router
      - Thanks! One more on that router, if you would. Its ge-0/0/2 needs VLAN 30.
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/2, vlan: 30}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [20, 30]}
  - {device: rtr-lab-01, interface: ge-0/0/2, tagged: [10, 30, 40]}
