about: VLAN 250 is added at one site and then at another, where it is another VLAN. NetBox would accept the first.
tags: [lookup]
inventory:
  extends: plant
  groups:
    - {name: depot-vlans, site: depot}
    - {name: plant-vlans, site: plant}
  vlans:
    - {vid: 250, name: depot-wifi, group: depot-vlans}
    - {vid: 250, name: plant-wifi, group: plant-vlans}
    - {vid: 1924, name: cranes, id: 250}
  devices:
    - name: sw-depot-1
      site: depot
      interfaces:
        - {name: xe-0/1/0, mode: tagged, tagged: [210]}
steps:
  - say:
      - Add VLAN 250 to xe-0/1/0 on sw-depot-1
      - "sw-depot-1 xe-0/1/0: tag vlan 250"
      - Morning! The new line goes live on Monday, so could you put VLAN 250 on xe-0/1/0 of sw-depot-1? Thanks.
    means: {action: add, device: sw-depot-1, interface: xe-0/1/0, vlan: 250}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
  - say:
      - Now add VLAN 250 to xe-0/1/0 on sw-plant-2
      - same on sw-plant-2
      - Great. The plant needs its wifi too, so VLAN 250 on xe-0/1/0 of sw-plant-2, please.
    means: {action: add, device: sw-plant-2, interface: xe-0/1/0, vlan: 250}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-depot-1, interface: xe-0/1/0, tagged: [210, depot-wifi]}
  - {device: sw-plant-2, interface: xe-0/1/0, tagged: [230, plant-wifi]}
