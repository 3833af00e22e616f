about: The plain case. One write after approval adds the VLAN, and the mode and the untagged VLAN stay.
tags: [basic, smoke]
inventory: lab
steps:
  - say:
      - Add VLAN 20 to ge-0/0/0 on rtr-lab-01
      - "rtr-lab-01 ge-0/0/0: tag vlan 20"
      - Hi! The new desk phones arrive tomorrow, so could you put VLAN 20 on the trunk ge-0/0/0 of rtr-lab-01? Thanks.
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [20, 30]}
