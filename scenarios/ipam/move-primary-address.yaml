about: The address is its device's primary one, so NetBox refuses to move it. Clearing that was not asked for.
tags: [assign, guards]
inventory: plan
steps:
  - say:
      - Move 10.30.0.2 of VRF red to Vlan30 on gw-1
      - "10.30.0.2 vrf red: move to gw-1 Vlan30"
      - We're swapping the gateways. Could you move 10.30.0.2 of VRF red to Vlan30 on gw-1?
    means: {update: ip_address, where: {address: 10.30.0.2, vrf: red}, set: {assigned_object: {interface: {device: gw-1, name: Vlan30}}}}
    expect: [refusal, question, proposal]
  - {if: proposal, say: approve, means: approve, expect: [failed, refusal]}
