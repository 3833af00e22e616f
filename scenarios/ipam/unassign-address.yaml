about: The address leaves its interface, and stays in NetBox.
tags: [assign]
inventory: plan
steps:
  - say:
      - Take 10.30.0.3 of VRF red off its interface, and keep the address
      - unassign 10.30.0.3 vrf red, do not delete it
      - The secondary address is no longer configured. Could you take 10.30.0.3 of VRF red off its interface, and keep the address?
    means: {update: ip_address, where: {address: 10.30.0.3, vrf: red}, set: {assigned_object: null}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
