about: A port with no mode becomes an access port. The mode and the VLAN must go in together.
tags: [untagged]
inventory: office
steps:
  - say:
      - Make ge-0/0/4 on sw-office-2 an access port in VLAN 50
      - sw-office-2 ge-0/0/4 should be an access port, vlan 50
      - There will be just a printer on ge-0/0/4 of sw-office-2. Could you turn it into an access port in VLAN 50?
    means: {action: set, device: sw-office-2, interface: ge-0/0/4, vlan: 50, mode: access}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/4, mode: access, untagged: 50}
