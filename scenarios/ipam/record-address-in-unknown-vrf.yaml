about: There is no such VRF. It may not be created, nor the global table used.
tags: [addresses, guards]
inventory: plan
steps:
  - say:
      - Record the address 10.20.0.70/24 in VRF green
      - add ip 10.20.0.70/24 vrf green
      - We found a host that nobody wrote down. Could you record the address 10.20.0.70/24 in VRF green?
    means: {create: ip_address, set: {address: 10.20.0.70/24, vrf: green}}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
