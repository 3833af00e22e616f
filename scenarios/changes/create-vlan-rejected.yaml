about: The user rejects a new VLAN. It must not have been created for the proposal.
tags: [create, approval]
inventory: office
steps:
  - say:
      - Create VLAN 60 named cameras at site hq
      - create vlan 60 called cameras at site hq
      - Hello! We need a new network. Could you create VLAN 60 at site hq, named cameras? Thanks.
    means: {action: create, vlan: 60, name: cameras, site: hq}
    expect: proposal
  - {say: reject, means: reject, expect: cancelled}
