about: The address is a device's primary one. NetBox would delete it, and clear that field without a word.
tags: [delete, guards]
inventory: plan
steps:
  - say:
      - Delete the address 10.30.0.2 in VRF red
      - delete ip 10.30.0.2 vrf red
      - We're tidying up. Could you delete the address 10.30.0.2 in VRF red?
    means: {delete: ip_address, where: {address: 10.30.0.2, vrf: red}}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
