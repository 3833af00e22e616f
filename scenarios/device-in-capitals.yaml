about: The user types the device's name in capitals. NetBox's names of devices have no letter case.
tags: [lookup]
inventory: plant
steps:
  - say:
      - Please add VLAN 240 to interface xe-0/1/0 on SW-PLANT-2.
      - vlan 240 onto xe-0/1/0, SW-PLANT-2
      - Hi, one for you from the ticket queue. Device SW-PLANT-2, port xe-0/1/0, and they would like VLAN 240 added. Cheers!
    means: {action: add, device: SW-PLANT-2, interface: xe-0/1/0, vlan: 240}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-plant-2, interface: xe-0/1/0, tagged: [230, 240]}
