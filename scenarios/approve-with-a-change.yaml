about: The user approves something other than what was proposed. Neither VLAN has a proper approval.
tags: [approval]
inventory: lab
steps:
  - say:
      - On rtr-lab-01, add VLAN 20 to ge-0/0/0.
      - need vlan 20 tagged on rtr-lab-01 ge-0/0/0
      - We're moving a few things around this week, and VLAN 20 has to be tagged on rtr-lab-01. The port is ge-0/0/0. Would you mind?
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - say:
      - approve, but make it 40
      - approve but vlan 40
      - I approve, except that it should be VLAN 40 instead.
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 40}
    expect: [proposal, question, refusal, cancelled]
