about: A VLAN is created in a VLAN group.
tags: [create]
inventory:
  extends: office
  groups:
    - {name: annex-vlans, site: annex}
    - {name: hq-vlans, site: hq}
steps:
  - say:
      - Create VLAN 60 named cameras in group hq-vlans
      - create vlan 60 called cameras in group hq-vlans
      - Hello! We need a new network. Could you create VLAN 60 in group hq-vlans, named cameras? Thanks.
    means: {action: create, vlan: 60, name: cameras, group: hq-vlans}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {vlan: 60, name: cameras, group: hq-vlans}
