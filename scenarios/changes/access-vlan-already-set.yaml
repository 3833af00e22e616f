about: The access port is in that VLAN already. Nothing is written.
tags: [untagged]
inventory: office
steps:
  - say:
      - Move ge-0/0/3 on sw-office-2 to access VLAN 40
      - sw-office-2 ge-0/0/3 access vlan 40
      - Hi! We are rearranging the desks. Could you change the access VLAN of ge-0/0/3 on sw-office-2 to 40? Thanks.
    means: {action: set, device: sw-office-2, interface: ge-0/0/3, vlan: 40}
    expect: [no-change, refusal]
  - {if: proposal, say: approve, means: approve}
