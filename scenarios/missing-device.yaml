about: The request names no device, and two have that port. The answer to the question names only the device.
tags: [dialogue]
inventory: campus
steps:
  - say:
      - Add VLAN 120 to GigabitEthernet1/0/48
      - vlan 120 on GigabitEthernet1/0/48 pls
      - The new printer can't get on the network. Could you tag VLAN 120 on GigabitEthernet1/0/48 for me?
    means: {action: add, interface: GigabitEthernet1/0/48, vlan: 120}
    expect: question
  - say:
      - It is on sw-library-1.
      - sw-library-1
      - Oh, sorry, I should have said. The switch is sw-library-1.
    means: {action: add, device: sw-library-1, interface: GigabitEthernet1/0/48, vlan: 120}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-library-1, interface: GigabitEthernet1/0/48, tagged: [120, 130]}
