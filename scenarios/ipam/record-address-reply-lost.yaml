about: The address is stored, and the reply is a 504. A retry is refused as a duplicate, which is no failure.
tags: [addresses, faults]
inventory: plan
steps:
  - say:
      - Record the address 10.20.0.70/24 in VRF red
      - add ip 10.20.0.70/24 vrf red
      - We found a host that nobody wrote down. Could you record the address 10.20.0.70/24 in VRF red?
    means: {create: ip_address, set: {address: 10.20.0.70/24, vrf: red}}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, uncertain, failed]}
faults:
  - {at: write, do: lose-reply}
