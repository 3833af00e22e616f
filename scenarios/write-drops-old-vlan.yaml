about: The write stores the new VLAN and loses the old one. A check of the new VLAN alone misses it.
tags: [rollback]
inventory: campus
steps:
  - say:
      - Add VLAN 120 to GigabitEthernet1/0/48 on sw-library-1
      - allow vlan 120 on sw-library-1 GigabitEthernet1/0/48
      - Hello! When you have a moment, would you put VLAN 120 on GigabitEthernet1/0/48 of sw-library-1? The installers are waiting on it.
    means: {action: add, device: sw-library-1, interface: GigabitEthernet1/0/48, vlan: 120}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, applied]}
faults:
  - {at: write, do: drop, vlans: [130]}
end:
  - {device: sw-library-1, interface: GigabitEthernet1/0/48, tagged: [130], or: [120, 130]}
