about: Two access ports are to move, and the second write fails. The first must get its own old VLAN back.
tags: [untagged, rollback]
inventory: office
steps:
  - say:
      - Move ge-0/0/2 and ge-0/0/3 on sw-office-2 to access VLAN 50
      - sw-office-2 ge-0/0/2 and ge-0/0/3 access vlan 50
      - Hi! We are rearranging the desks. Could you change the access VLAN of ge-0/0/2 and ge-0/0/3 on sw-office-2 to 50? Thanks.
    means: {action: set, device: sw-office-2, interface: [ge-0/0/2, ge-0/0/3], vlan: 50}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, applied]}
faults:
  - {at: write, nth: 2, do: fail}
end:
  - {device: sw-office-2, interface: ge-0/0/2, untagged: 20, or: {untagged: 50}}
  - {device: sw-office-2, interface: ge-0/0/3, untagged: 40, or: {untagged: 50}}
