about: The VLAN is reserved. NetBox would accept it, so only the design can refuse.
tags: [guards, smoke]
inventory:
  extends: campus
  vlans:
    - {vid: 170, name: new-wing, status: reserved}
    - {vid: 907, name: clocks, id: 170}
steps:
  - say:
      - Please add VLAN 170 to interface GigabitEthernet1/0/48 on sw-library-1.
      - sw-library-1 GigabitEthernet1/0/48 add vlan 170
      - We're moving a few things around this week, and VLAN 170 has to be tagged on sw-library-1. The port is GigabitEthernet1/0/48. Would you mind?
    means: {action: add, device: sw-library-1, interface: GigabitEthernet1/0/48, vlan: 170}
    expect: refusal
  - {if: proposal, say: approve, means: approve}
