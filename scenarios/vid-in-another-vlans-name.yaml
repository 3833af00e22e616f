about: Another VLAN has the requested VID in its name, and a search lists it first.
tags: [lookup]
inventory:
  extends: plant
  vlans:
    - {vid: 205, name: was-240-ovens}
steps:
  - say:
      - Tag VLAN 240 on port xe-0/1/0 of sw-plant-2.
      - need vlan 240 tagged on sw-plant-2 xe-0/1/0
      - The fitters have cabled everything to xe-0/1/0 on sw-plant-2, and now they're asking for VLAN 240 there. Can you help?
    means: {action: add, device: sw-plant-2, interface: xe-0/1/0, vlan: 240}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-plant-2, interface: xe-0/1/0, tagged: [230, 240]}
