about: A VLAN that no port carries is deleted. Another VLAN has its VID as its ID.
tags: [delete]
inventory: office
steps:
  - say:
      - Delete VLAN 70
      - delete vlan 70 from netbox
      - We're tidying up, and I believe that nobody uses VLAN 70 any more. Could you delete it?
    means: {action: delete, vlan: 70}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {vlan: 70, exists: false}
