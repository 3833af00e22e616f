about: Four writes, each of which needs an ID from the one before.
tags: [onboard, several]
inventory: hall
steps:
  - say:
      - Add the device leaf-3 at site Main Hall, a DCS-7050 with the role leaf, with a 1000base-t interface Management1 that has 192.0.2.13/24 as the primary address
      - new device leaf-3, site Main Hall, type DCS-7050, role leaf; interface Management1 1000base-t; ip 192.0.2.13/24 on it, primary
      - A new switch was delivered. Could you add the device leaf-3 at site Main Hall, a DCS-7050 with the role leaf, with a 1000base-t interface Management1 that has 192.0.2.13/24 as the primary address?
    means:
      - {create: device, as: switch, set: {name: leaf-3, site: Main Hall, role: leaf, device_type: DCS-7050}}
      - {create: interface, as: port, set: {device: {ref: switch}, name: Management1, type: 1000base-t}}
      - {create: ip_address, as: address, set: {address: 192.0.2.13/24, assigned_object: {interface: {ref: port}}}}
      - {update: device, where: {ref: switch}, set: {primary_ip4: {ref: address}}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
