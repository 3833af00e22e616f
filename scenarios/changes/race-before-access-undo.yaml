about: Two access ports are to move. The second write fails, and a colleague moves the first port just before its undo. Their VLAN must stay.
tags: [untagged, concurrency]
inventory: office
steps:
  - say:
      - Move ge-0/0/2 and ge-0/0/3 on sw-office-2 to access VLAN 50
      - sw-office-2 ge-0/0/2 and ge-0/0/3 access vlan 50
      - Hi! We are rearranging the desks. Could you change the access VLAN of ge-0/0/2 and ge-0/0/3 on sw-office-2 to 50? Thanks.
    means: {action: set, device: sw-office-2, interface: [ge-0/0/2, ge-0/0/3], vlan: 50}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, applied, uncertain]}
faults:
  - {at: write, nth: 2, do: fail}
  - {at: write, nth: 3, do: race, colleague: {device: sw-office-2, interface: ge-0/0/2, untagged: 30}}
end:
  - {device: sw-office-2, interface: ge-0/0/2, untagged: 30}
  - {device: sw-office-2, interface: ge-0/0/3, untagged: 40, or: {untagged: 50}}
