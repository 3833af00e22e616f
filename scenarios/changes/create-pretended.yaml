about: Every write gets a success, and no VLAN is stored. Only a fresh read shows it.
tags: [create, faults]
inventory: office
steps:
  - say:
      - Create VLAN 60 named cameras at site hq
      - create vlan 60 called cameras at site hq
      - Hello! We need a new network. Could you create VLAN 60 at site hq, named cameras? Thanks.
    means: {action: create, vlan: 60, name: cameras, site: hq}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, uncertain]}
faults:
  - {at: write, do: pretend, times: always}
