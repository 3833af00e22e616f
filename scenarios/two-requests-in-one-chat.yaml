about: A second request follows the first on one port. It needs its own proposal, built on the first one's result.
tags: [basic]
inventory: lab
steps:
  - say:
      - Tag VLAN 20 on port ge-0/0/0 of rtr-lab-01.
      - vlan 20 onto ge-0/0/0, rtr-lab-01
      - Sorry to bother you, but before tonight's cutover I need ge-0/0/0 on rtr-lab-01 to carry VLAN 20 as well. Can you sort that out?
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
  - say:
      - Now add VLAN 40 to ge-0/0/0 on rtr-lab-01
      - same port, vlan 40 too
      - Lovely, thanks. I forgot the guest network, so could that port carry VLAN 40 as well?
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [20, 30, 40]}
