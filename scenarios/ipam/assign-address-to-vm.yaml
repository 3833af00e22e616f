about: Another VM's interface, and a device's, have the ID of this VM.
tags: [assign, ids]
inventory: plan
steps:
  - say:
      - Assign 10.20.0.50 of VRF red to eth0 of the VM web-1
      - 10.20.0.50 vrf red onto vm web-1 eth0
      - The print server is virtual now. Could you assign 10.20.0.50 of VRF red to eth0 of the VM web-1?
    means: {update: ip_address, where: {address: 10.20.0.50, vrf: red}, set: {assigned_object: {vm_interface: {virtual_machine: web-1, name: eth0}}}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
