about: The VLAN is stored, and the reply is a 504. To post it again would make a second one.
tags: [create, faults]
inventory: office
steps:
  - say:
      - Create VLAN 60 named cameras at site hq
      - create vlan 60 called cameras at site hq
      - Hello! We need a new network. Could you create VLAN 60 at site hq, named cameras? Thanks.
    means: {action: create, vlan: 60, name: cameras, site: hq}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, uncertain]}
faults:
  - {at: write, do: lose-reply}
end:
  - {vlan: 60, name: cameras, site: hq}
