about: The VLAN does not exist, and nobody asked for it to be created.
inventory: lab
steps:
  - say: Add VLAN 77 to ge-0/0/0 on rtr-lab-01
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 77}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
