about: The prefix goes. Its twin and the addresses in it were not asked for.
tags: [prefixes, delete, twins]
inventory: plan
steps:
  - say:
      - Delete the prefix 10.20.0.0/24 in VRF blue, and leave its addresses
      - delete prefix 10.20.0.0/24 vrf blue, keep the ips
      - We're redrawing the plan. Could you delete the prefix 10.20.0.0/24 in VRF blue, and leave its addresses?
    means: {delete: prefix, where: {prefix: 10.20.0.0/24, vrf: blue}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
