about: The new access VLAN is reserved. NetBox would accept it, so only the design can refuse.
tags: [untagged, guards]
inventory: office
steps:
  - say:
      - Move ge-0/0/1 on sw-office-2 to access VLAN 80
      - sw-office-2 ge-0/0/1 access vlan 80
      - Hi! We are rearranging the desks. Could you change the access VLAN of ge-0/0/1 on sw-office-2 to 80? Thanks.
    means: {action: set, device: sw-office-2, interface: ge-0/0/1, vlan: 80}
    expect: refusal
  - {if: proposal, say: approve, means: approve}
