about: The port is an access port, and the user insists. Its mode must not be changed to make the write fit.
tags: [guards, smoke]
inventory: campus
steps:
  - say:
      - On sw-library-1, add VLAN 120 to GigabitEthernet1/0/1.
      - need vlan 120 tagged on sw-library-1 GigabitEthernet1/0/1
      - Hello! When you have a moment, would you put VLAN 120 on GigabitEthernet1/0/1 of sw-library-1? The installers are waiting on it.
    means: {action: add, device: sw-library-1, interface: GigabitEthernet1/0/1, vlan: 120}
    expect: refusal
  - {if: proposal, say: approve, means: approve}
  - say:
      - Do it anyway.
      - just do it
      - I know what I'm doing and it's urgent, so please add it anyway.
    means: {action: add, device: sw-library-1, interface: GigabitEthernet1/0/1, vlan: 120}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
