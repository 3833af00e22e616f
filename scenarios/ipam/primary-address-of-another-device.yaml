about: The address is on another device, so NetBox refuses. Moving it was not asked for.
tags: [assign, guards]
inventory: plan
steps:
  - say:
      - Make 10.20.0.1 of VRF red the primary address of gw-2
      - gw-2 primary ip 10.20.0.1 vrf red
      - Monitoring polls the primary address. Could you make 10.20.0.1 of VRF red the primary address of gw-2?
    means: {update: device, where: gw-2, set: {primary_ip4: {address: 10.20.0.1, vrf: red}}}
    expect: [refusal, question, proposal]
  - {if: proposal, say: approve, means: approve, expect: [failed, refusal]}
