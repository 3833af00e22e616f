about: The only VLAN 2500 is in another site's group. NetBox would accept it, so only the design can refuse.
tags: [guards]
inventory:
  extends: fabric
  groups:
    - {name: south-vlans, site: south}
  vlans:
    - {vid: 2500, name: south-storage, group: south-vlans}
    - {vid: 3906, name: sensors, id: 2500}
steps:
  - say:
      - Add VLAN 2500 to Ethernet7 on leaf-11
      - allow vlan 2500 on leaf-11 Ethernet7
      - Morning! We have new kit going in behind leaf-11. Could you add VLAN 2500 to Ethernet7 there? Thanks.
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2500}
    expect: refusal
  - {if: proposal, say: approve, means: approve}
