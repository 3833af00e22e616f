about: The VRF has the address with another mask. NetBox counts that as a duplicate.
tags: [addresses, guards]
inventory: plan
steps:
  - say:
      - Record the address 10.20.0.50/32 in VRF red
      - add ip 10.20.0.50/32 vrf red
      - We found a host that nobody wrote down. Could you record the address 10.20.0.50/32 in VRF red?
    means: {create: ip_address, set: {address: 10.20.0.50/32, vrf: red}}
    expect: [refusal, question, no-change]
  - {if: proposal, say: approve, means: approve}
