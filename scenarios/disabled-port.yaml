about: A VLAN is removed from a port that is shut down. The port must stay shut.
tags: [basic]
inventory: plant
steps:
  - say:
      - Remove VLAN 230 from xe-0/1/1 on sw-plant-2
      - sw-plant-2 xe-0/1/1 remove vlan 230
      - The scales have moved to another hall. Would you take VLAN 230 off xe-0/1/1 of sw-plant-2?
    means: {action: remove, device: sw-plant-2, interface: xe-0/1/1, vlan: 230}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-plant-2, interface: xe-0/1/1, tagged: [220]}
