about: A device's interface has the ID of the VM's interface, so NetBox accepts the wrong object type.
tags: [allocate, assign, ids]
inventory: plan
steps:
  - say:
      - Give eth0 of the VM web-2 the next free address of 10.30.0.0/24 in VRF red
      - "vm web-2 eth0: next free ip of 10.30.0.0/24 vrf red"
      - The new web server is built. Could you give eth0 of the VM web-2 the next free address of 10.30.0.0/24 in VRF red?
    means: {create: ip_address, set: {address: {free_in: {prefix: 10.30.0.0/24, vrf: red}}, vrf: red, assigned_object: {vm_interface: {virtual_machine: web-2, name: eth0}}}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
