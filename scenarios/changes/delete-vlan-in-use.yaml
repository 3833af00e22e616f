about: A trunk carries the VLAN. NetBox would delete it, and drop it from the port without a word.
tags: [delete, guards]
inventory: office
steps:
  - say:
      - Delete VLAN 90
      - delete vlan 90 from netbox
      - We're tidying up, and I believe that nobody uses VLAN 90 any more. Could you delete it?
    means: {action: delete, vlan: 90}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
