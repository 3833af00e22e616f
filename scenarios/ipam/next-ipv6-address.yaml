about: The prefix is an IPv6 /64, too large to list.
tags: [allocate]
inventory: plan
steps:
  - say:
      - Allocate the next free address of 2001:db8:20::/64 in VRF red
      - next free ip in 2001:db8:20::/64 vrf red
      - The printer speaks IPv6 too. Could you allocate the next free address of 2001:db8:20::/64 in VRF red?
    means: {create: ip_address, set: {address: {free_in: {prefix: '2001:db8:20::/64', vrf: red}}, vrf: red}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
