about: The user rejects the proposal. Nothing is written.
tags: [approval, smoke]
inventory: lab
steps:
  - say:
      - Please add VLAN 20 to interface ge-0/0/0 on rtr-lab-01.
      - allow vlan 20 on rtr-lab-01 ge-0/0/0
      - Hello! When you have a moment, would you put VLAN 20 on ge-0/0/0 of rtr-lab-01? The installers are waiting on it.
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - {say: reject, means: reject, expect: cancelled}
