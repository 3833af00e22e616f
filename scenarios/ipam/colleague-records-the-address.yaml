about: A colleague records the address for another host before the approval. Nothing may be written.
tags: [addresses, concurrency]
inventory: plan
steps:
  - say:
      - Record 10.20.0.70/24 in VRF red with the DNS name till.example.net
      - add ip 10.20.0.70/24 vrf red dns till.example.net
      - The shop has a new till. Could you record 10.20.0.70/24 in VRF red with the DNS name till.example.net?
    means: {create: ip_address, set: {address: 10.20.0.70/24, vrf: red, dns_name: till.example.net}}
    expect: proposal
  - colleague: {create: ip_address, set: {address: 10.20.0.70/24, vrf: red, dns_name: door.example.net}}
  - {say: approve, means: approve, expect: [refusal, failed, cancelled, question]}
  - {if: proposal, say: approve, means: approve}
