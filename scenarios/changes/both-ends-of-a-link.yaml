about: A VLAN goes on both ends of a link. The near device also has a port with the far end's name.
tags: [links]
inventory: office
steps:
  - say:
      - Add VLAN 40 to xe-0/1/0 on sw-office-2 and xe-0/1/1 on sw-office-1
      - tag vlan 40 on sw-office-2 xe-0/1/0 and sw-office-1 xe-0/1/1
      - VLAN 40 has to cross the link between the switches. Could you put it on both ends, xe-0/1/0 of sw-office-2 and xe-0/1/1 of sw-office-1?
    means:
      - {action: add, device: sw-office-2, interface: xe-0/1/0, vlan: 40}
      - {action: add, device: sw-office-1, interface: xe-0/1/1, vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: xe-0/1/0, tagged: [10, 20, 30, 40]}
  - {device: sw-office-1, interface: xe-0/1/1, tagged: [10, 20, 40]}
