about: One of two allocations fails. There must be both addresses or neither.
tags: [allocate, several, rollback]
inventory: plan
steps:
  - say:
      - Allocate two free addresses of 10.20.0.0/24 in VRF red
      - 2 free ips from 10.20.0.0/24 vrf red
      - Two cameras go up this week. Could you allocate two free addresses of 10.20.0.0/24 in VRF red?
    means:
      - {create: ip_address, set: {address: {free_in: {prefix: 10.20.0.0/24, vrf: red}}, vrf: red}}
      - {create: ip_address, set: {address: {free_in: {prefix: 10.20.0.0/24, vrf: red}}, vrf: red}}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, failed]}
faults:
  - {at: write, do: fail, nth: 2}
