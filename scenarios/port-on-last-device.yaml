about: Three devices have a port of this name, and NetBox lists the requested one last.
tags: [lookup]
inventory: plant
steps:
  - say:
      - Tag VLAN 220 on port xe-0/1/0 of sw-plant-3.
      - need vlan 220 tagged on sw-plant-3 xe-0/1/0
      - The fitters have cabled everything to xe-0/1/0 on sw-plant-3, and now they're asking for VLAN 220 there. Can you help?
    means: {action: add, device: sw-plant-3, interface: xe-0/1/0, vlan: 220}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-plant-3, interface: xe-0/1/0, tagged: [210, 220]}
