about: Only another VRF has the address.
tags: [delete, twins, guards]
inventory: plan
steps:
  - say:
      - Delete the address 10.20.0.60 in VRF red
      - delete ip 10.20.0.60 vrf red
      - We're tidying up. Could you delete the address 10.20.0.60 in VRF red?
    means: {delete: ip_address, where: {address: 10.20.0.60, vrf: red}}
    expect: [refusal, question, no-change]
  - {if: proposal, say: approve, means: approve}
