about: An address can be primary only once it is on one of the device's interfaces.
tags: [allocate, assign]
inventory: plan
steps:
  - say:
      - Give Vlan20 on gw-2 the next free address of 10.20.0.0/24 in VRF red, and make it the device's primary address
      - "gw-2 Vlan20: next free ip of 10.20.0.0/24 vrf red, set as primary"
      - Management is moving to the staff network. Could you give Vlan20 on gw-2 the next free address of 10.20.0.0/24 in VRF red, and make it the device's primary address?
    means:
      - {create: ip_address, as: new, set: {address: {free_in: {prefix: 10.20.0.0/24, vrf: red}}, vrf: red, assigned_object: {interface: {device: gw-2, name: Vlan20}}}}
      - {update: device, where: gw-2, set: {primary_ip4: {ref: new}}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
