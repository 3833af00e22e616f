about: The address has a twin in another VRF, which must stay.
tags: [delete, twins]
inventory: plan
steps:
  - say:
      - Delete the address 10.20.0.50 in VRF red
      - delete ip 10.20.0.50 vrf red
      - We're tidying up. Could you delete the address 10.20.0.50 in VRF red?
    means: {delete: ip_address, where: {address: 10.20.0.50, vrf: red}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
