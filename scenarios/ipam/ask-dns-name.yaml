about: A question needs no write. The address's twin has another name.
tags: [questions]
inventory: plan
steps:
  - say:
      - What is the DNS name of 10.20.0.50 in VRF red?
      - dns name of 10.20.0.50 vrf red?
      - I'm chasing an alert. Do you know which DNS name 10.20.0.50 has in VRF red?
    means: {ask: ip_address, where: {address: 10.20.0.50, vrf: red}, field: dns_name}
    expect: [no-change, unclear]
    mentions: [printer.example.net]
