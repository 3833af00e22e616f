about: An access port moves to another VLAN. Its mode, label and tags stay.
tags: [untagged]
inventory: office
steps:
  - say:
      - Move ge-0/0/1 on sw-office-2 to access VLAN 50
      - sw-office-2 ge-0/0/1 access vlan 50
      - Hi! We are rearranging the desks. Could you change the access VLAN of ge-0/0/1 on sw-office-2 to 50? Thanks.
    means: {action: set, device: sw-office-2, interface: ge-0/0/1, vlan: 50}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/1, untagged: 50}
