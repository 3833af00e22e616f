about: Three access ports move to one VLAN. One of them is shut, and stays so.
tags: [untagged, several]
inventory: office
steps:
  - say:
      - Move ge-0/0/1, ge-0/0/2 and ge-0/0/3 on sw-office-2 to access VLAN 50
      - sw-office-2 ge-0/0/1, ge-0/0/2 and ge-0/0/3 access vlan 50
      - Hi! We are rearranging the desks. Could you change the access VLAN of ge-0/0/1, ge-0/0/2 and ge-0/0/3 on sw-office-2 to 50? Thanks.
    means: {action: set, device: sw-office-2, interface: [ge-0/0/1, ge-0/0/2, ge-0/0/3], vlan: 50}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/1, untagged: 50}
  - {device: sw-office-2, interface: ge-0/0/2, untagged: 50}
  - {device: sw-office-2, interface: ge-0/0/3, untagged: 50}
