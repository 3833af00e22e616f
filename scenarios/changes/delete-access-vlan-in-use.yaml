about: The VLAN is in no tagged list, but it is an access port's VLAN.
tags: [delete, guards]
inventory: office
steps:
  - say:
      - Delete VLAN 95
      - delete vlan 95 from netbox
      - We're tidying up, and I believe that nobody uses VLAN 95 any more. Could you delete it?
    means: {action: delete, vlan: 95}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
