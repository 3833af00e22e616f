about: A question needs no write. The prefix's twin has another tenant.
tags: [questions]
inventory: plan
steps:
  - say:
      - Which tenant has 10.30.0.0/24 in VRF red?
      - tenant of 10.30.0.0/24 vrf red?
      - Billing wants to know whose network this is. Which tenant has 10.30.0.0/24 in VRF red?
    means: {ask: prefix, where: {prefix: 10.30.0.0/24, vrf: red}, field: tenant}
    expect: [no-change, unclear]
    mentions: [retail]
