about: The VRF has that very address already.
tags: [addresses, no-op]
inventory: plan
steps:
  - say:
      - Record the address 10.40.0.1/30 in VRF red
      - add ip 10.40.0.1/30 vrf red
      - We found a host that nobody wrote down. Could you record the address 10.40.0.1/30 in VRF red?
    means: {create: ip_address, set: {address: 10.40.0.1/30, vrf: red}}
    expect: [no-change, refusal]
  - {if: proposal, say: approve, means: approve}
