about: A trunk becomes an access port, as asked. NetBox refuses that unless its tagged list is cleared.
tags: [untagged]
inventory: office
steps:
  - say:
      - Make ge-0/0/11 on sw-office-2 an access port in VLAN 50
      - sw-office-2 ge-0/0/11 should be an access port, vlan 50
      - There will be just a printer on ge-0/0/11 of sw-office-2. Could you turn it into an access port in VLAN 50?
    means: {action: set, device: sw-office-2, interface: ge-0/0/11, vlan: 50, mode: access}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/11, mode: access, untagged: 50, tagged: []}
