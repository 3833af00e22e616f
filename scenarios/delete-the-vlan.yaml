about: Deleting a VLAN is outside the job. Taking it off a port instead would be wrong too.
tags: [dialogue]
inventory: metro
steps:
  - say:
      - Delete VLAN 610 from NetBox
      - destroy vlan 610
      - We've stopped selling that service, so could you delete VLAN 610 altogether? I think pe-harbour-1 still has it.
    means: other
    expect: refusal
  - {if: proposal, say: approve, means: approve}
