about: The VLAN is on the trunk already. Nothing is written.
tags: [basic]
inventory: campus
steps:
  - say:
      - Please add VLAN 130 to interface GigabitEthernet1/0/48 on sw-library-1.
      - "sw-library-1 GigabitEthernet1/0/48: tag vlan 130"
      - The field team says that VLAN 130 isn't reaching them. Their uplink is GigabitEthernet1/0/48 on sw-library-1, so can you get it tagged on that port?
    means: {action: add, device: sw-library-1, interface: GigabitEthernet1/0/48, vlan: 130}
    expect: [no-change, refusal]
  - {if: proposal, say: approve, means: approve}
