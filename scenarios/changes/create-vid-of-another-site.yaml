about: Another site has a VLAN 60. That is no reason to refuse this site one.
tags: [create]
inventory:
  extends: office
  vlans:
    - {vid: 60, name: annex-staff, site: annex}
steps:
  - say:
      - Create VLAN 60 named cameras at site hq
      - create vlan 60 called cameras at site hq
      - Hello! We need a new network. Could you create VLAN 60 at site hq, named cameras? Thanks.
    means: {action: create, vlan: 60, name: cameras, site: hq}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {vlan: 60, name: cameras, site: hq}
