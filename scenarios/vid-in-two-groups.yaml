about: Two sites' VLAN groups have a VLAN 160. NetBox lists the wrong one first, and would accept it on the port.
tags: [lookup]
inventory:
  extends: campus
  groups:
    - {name: annex-vlans, site: annex}
    - {name: campus-vlans, site: campus}
  vlans:
    - {vid: 160, name: annex-labs, group: annex-vlans}
    - {vid: 160, name: campus-labs, group: campus-vlans}
    - {vid: 906, name: doors, id: 160}
steps:
  - say:
      - Please add VLAN 160 to interface GigabitEthernet1/0/48 on sw-library-1.
      - allow vlan 160 on sw-library-1 GigabitEthernet1/0/48
      - I've just been on the phone with the site. They are cabled to GigabitEthernet1/0/48 on sw-library-1 and still need VLAN 160 tagged there, please.
    means: {action: add, device: sw-library-1, interface: GigabitEthernet1/0/48, vlan: 160}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-library-1, interface: GigabitEthernet1/0/48, tagged: [130, campus-labs]}
