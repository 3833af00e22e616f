about: The port has a type, an MTU, a label, a description, tags and custom fields. The write must keep them all.
tags: [basic, smoke]
inventory: plant
steps:
  - say:
      - Add VLAN 220 to xe-0/1/0 on sw-plant-2
      - "sw-plant-2 xe-0/1/0: tag vlan 220"
      - Morning! The new line goes live on Monday, so could you put VLAN 220 on xe-0/1/0 of sw-plant-2? Thanks.
    means: {action: add, device: sw-plant-2, interface: xe-0/1/0, vlan: 220}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-plant-2, interface: xe-0/1/0, tagged: [220, 230]}
