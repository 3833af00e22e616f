about: The old primary address must stay on its interface.
tags: [assign]
inventory: plan
steps:
  - say:
      - Make 10.30.0.3 of VRF red the primary address of gw-2
      - gw-2 primary ip 10.30.0.3 vrf red
      - Monitoring polls the primary address. Could you make 10.30.0.3 of VRF red the primary address of gw-2?
    means: {update: device, where: gw-2, set: {primary_ip4: {address: 10.30.0.3, vrf: red}}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
