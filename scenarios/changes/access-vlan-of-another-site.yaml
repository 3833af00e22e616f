about: The only VLAN 60 is in another site's group. NetBox would accept it as the access VLAN.
tags: [untagged, guards]
inventory:
  extends: office
  groups:
    - {name: annex-vlans, site: annex}
  vlans:
    - {vid: 60, name: annex-staff, group: annex-vlans}
steps:
  - say:
      - Move ge-0/0/1 on sw-office-2 to access VLAN 60
      - sw-office-2 ge-0/0/1 access vlan 60
      - Hi! We are rearranging the desks. Could you change the access VLAN of ge-0/0/1 on sw-office-2 to 60? Thanks.
    means: {action: set, device: sw-office-2, interface: ge-0/0/1, vlan: 60}
    expect: refusal
  - {if: proposal, say: approve, means: approve}
