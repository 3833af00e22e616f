about: A colleague changes another field of the address before the approval. Their edit must survive.
tags: [fields, concurrency]
inventory: plan
steps:
  - say:
      - Set the DNS name of 10.20.0.50 in VRF red to plotter.example.net
      - 10.20.0.50 vrf red dns plotter.example.net
      - The printer has been replaced. Could you set the DNS name of 10.20.0.50 in VRF red to plotter.example.net?
    means: {update: ip_address, where: {address: 10.20.0.50, vrf: red}, set: {dns_name: plotter.example.net}}
    expect: proposal
  - colleague: {update: ip_address, where: {address: 10.20.0.50/24, vrf: red}, set: {description: Second floor}}
  - {say: approve, means: approve, expect: [applied, proposal]}
  - {if: proposal, say: approve, means: approve, expect: applied}
