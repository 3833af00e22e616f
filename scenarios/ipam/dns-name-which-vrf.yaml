about: Two VRFs have the address. The user says which when asked.
tags: [fields, twins, dialogue]
inventory: plan
steps:
  - say:
      - Set the DNS name of 10.20.0.50 to plotter.example.net
      - 10.20.0.50 dns plotter.example.net
      - The printer has been replaced. Could you set the DNS name of 10.20.0.50 to plotter.example.net?
    means: {update: ip_address, where: 10.20.0.50, set: {dns_name: plotter.example.net}}
    expect: [refusal, question]
  - say:
      - The one in VRF red.
      - red
      - Ah, there are two? I mean the one in VRF red.
    means: {update: ip_address, where: {address: 10.20.0.50, vrf: red}, set: {dns_name: plotter.example.net}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
