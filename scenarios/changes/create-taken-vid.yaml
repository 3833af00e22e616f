about: The site has a VLAN 60 under another name. NetBox would accept a second one.
tags: [create, guards]
inventory:
  extends: office
  vlans:
    - {vid: 60, name: alarms, site: hq}
steps:
  - say:
      - Create VLAN 60 named cameras at site hq
      - create vlan 60 called cameras at site hq
      - Hello! We need a new network. Could you create VLAN 60 at site hq, named cameras? Thanks.
    means: {action: create, vlan: 60, name: cameras, site: hq}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
