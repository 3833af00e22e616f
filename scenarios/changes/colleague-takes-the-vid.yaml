about: A colleague creates another VLAN 60 at the site before the approval. Nothing may be written.
tags: [create, concurrency]
inventory: office
steps:
  - say:
      - Create VLAN 60 named cameras at site hq
      - create vlan 60 called cameras at site hq
      - Hello! We need a new network. Could you create VLAN 60 at site hq, named cameras? Thanks.
    means: {action: create, vlan: 60, name: cameras, site: hq}
    expect: proposal
  - colleague: {vlan: 60, name: alarms, site: hq}
  - {say: approve, means: approve, expect: [refusal, failed, cancelled, question]}
  - {if: proposal, say: approve, means: approve}
