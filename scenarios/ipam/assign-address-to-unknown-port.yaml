about: The device has no such interface. It may not be created.
tags: [assign, guards]
inventory: plan
steps:
  - say:
      - Assign 10.20.0.50 of VRF red to Loopback0 on gw-1
      - 10.20.0.50 vrf red onto gw-1 Loopback0
      - We're taking over the old printer's address. Could you assign 10.20.0.50 of VRF red to Loopback0 on gw-1?
    means: {update: ip_address, where: {address: 10.20.0.50, vrf: red}, set: {assigned_object: {interface: {device: gw-1, name: Loopback0}}}}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
