about: The new access VLAN is given by its name.
tags: [untagged]
inventory: office
steps:
  - say:
      - Make the printers VLAN the access VLAN of ge-0/0/2 on sw-office-2
      - sw-office-2 ge-0/0/2 untagged in the printers VLAN
      - There's a printer at that desk now. Could you put ge-0/0/2 of sw-office-2 in the printers VLAN, untagged?
    means: {action: set, device: sw-office-2, interface: ge-0/0/2, vlan: printers}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/2, untagged: 50}
