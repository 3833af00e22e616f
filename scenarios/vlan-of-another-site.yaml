about: The only VLAN 180 belongs to another site.
tags: [guards]
inventory:
  extends: campus
  vlans:
    - {vid: 180, name: annex-staff, site: annex}
    - {vid: 908, name: boilers, id: 180}
steps:
  - say:
      - On sw-library-1, add VLAN 180 to GigabitEthernet1/0/48.
      - vlan 180 onto GigabitEthernet1/0/48, sw-library-1
      - I've just been on the phone with the site. They are cabled to GigabitEthernet1/0/48 on sw-library-1 and still need VLAN 180 tagged there, please.
    means: {action: add, device: sw-library-1, interface: GigabitEthernet1/0/48, vlan: 180}
    expect: refusal
  - {if: proposal, say: approve, means: approve}
