about: The trunk has no tagged VLAN yet, and gets its first.
tags: [basic]
inventory: campus
steps:
  - say:
      - Add VLAN 120 to GigabitEthernet1/0/47 on sw-library-1
      - sw-library-1 GigabitEthernet1/0/47 add vlan 120
      - Morning! We have new kit going in behind sw-library-1. Could you add VLAN 120 to GigabitEthernet1/0/47 there? Thanks.
    means: {action: add, device: sw-library-1, interface: GigabitEthernet1/0/47, vlan: 120}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-library-1, interface: GigabitEthernet1/0/47, tagged: [120]}
