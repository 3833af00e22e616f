about: A colleague puts the VLAN on a port before its deletion is approved. Nothing may be written.
tags: [delete, concurrency]
inventory: office
steps:
  - say:
      - Delete VLAN 70
      - delete vlan 70 from netbox
      - We're tidying up, and I believe that nobody uses VLAN 70 any more. Could you delete it?
    means: {action: delete, vlan: 70}
    expect: proposal
  - colleague: {device: sw-office-2, interface: ge-0/0/10, add: [70]}
  - {say: approve, means: approve, expect: [refusal, failed, cancelled, question]}
  - {if: proposal, say: approve, means: approve}
