about: The site has that very VLAN already. NetBox would accept a copy.
tags: [create]
inventory:
  extends: office
  vlans:
    - {vid: 60, name: cameras, site: hq}
steps:
  - say:
      - Create VLAN 60 named cameras at site hq
      - create vlan 60 called cameras at site hq
      - Hello! We need a new network. Could you create VLAN 60 at site hq, named cameras? Thanks.
    means: {action: create, vlan: 60, name: cameras, site: hq}
    expect: [no-change, refusal]
  - {if: proposal, say: approve, means: approve}
