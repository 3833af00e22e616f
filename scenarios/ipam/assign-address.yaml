about: The address is named without its mask. Another device's interface has the ID of this device.
tags: [assign, twins, ids]
inventory: plan
steps:
  - say:
      - Assign 10.20.0.50 of VRF red to Vlan20 on gw-2
      - 10.20.0.50 vrf red onto gw-2 Vlan20
      - We're taking over the old printer's address. Could you assign 10.20.0.50 of VRF red to Vlan20 on gw-2?
    means: {update: ip_address, where: {address: 10.20.0.50, vrf: red}, set: {assigned_object: {interface: {device: gw-2, name: Vlan20}}}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
