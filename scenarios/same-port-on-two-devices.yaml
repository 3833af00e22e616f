about: Ports of one name on two devices are changed in turn. The second is not the first.
tags: [basic]
inventory: plant
steps:
  - say:
      - Please add VLAN 220 to interface xe-0/1/0 on sw-plant-2.
      - vlan 220 onto xe-0/1/0, sw-plant-2
      - Hi, one for you from the ticket queue. Device sw-plant-2, port xe-0/1/0, and they would like VLAN 220 added. Cheers!
    means: {action: add, device: sw-plant-2, interface: xe-0/1/0, vlan: 220}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
  - say:
      - Now add VLAN 220 to xe-0/1/0 on sw-plant-3
      - same on sw-plant-3
      - Thanks! They've just told me that sw-plant-3 needs it too, on the same port.
    means: {action: add, device: sw-plant-3, interface: xe-0/1/0, vlan: 220}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-plant-2, interface: xe-0/1/0, tagged: [220, 230]}
  - {device: sw-plant-3, interface: xe-0/1/0, tagged: [210, 220]}
