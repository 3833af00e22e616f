about: Each end of the link is at a site with its own VLAN 60. NetBox would accept either on both.
tags: [links]
inventory:
  extends: office
  groups:
    - {name: annex-vlans, site: annex}
    - {name: hq-vlans, site: hq}
  vlans:
    - {vid: 60, name: annex-cameras, group: annex-vlans}
    - {vid: 60, name: hq-cameras, group: hq-vlans}
  devices:
    - name: sw-annex-1
      site: annex
      interfaces:
        - {name: xe-0/1/0, mode: tagged, tagged: [10]}
steps:
  - say:
      - Add VLAN 60 to xe-0/1/0 on sw-office-2 and xe-0/1/0 on sw-annex-1
      - tag vlan 60 on sw-office-2 xe-0/1/0 and sw-annex-1 xe-0/1/0
      - VLAN 60 has to cross the link between the switches. Could you put it on both ends, xe-0/1/0 of sw-office-2 and xe-0/1/0 of sw-annex-1?
    means:
      - {action: add, device: sw-office-2, interface: xe-0/1/0, vlan: 60}
      - {action: add, device: sw-annex-1, interface: xe-0/1/0, vlan: 60}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: xe-0/1/0, tagged: [10, 20, 30, hq-cameras]}
  - {device: sw-annex-1, interface: xe-0/1/0, tagged: [10, annex-cameras]}
