about: Two sites have a VLAN 60, and NetBox lists the other site's first.
tags: [delete]
inventory:
  extends: office
  vlans:
    - {vid: 60, name: annex-spare, site: annex}
    - {vid: 60, name: hq-spare, site: hq}
steps:
  - say:
      - Delete VLAN 60 at site hq
      - delete vlan 60 at site hq from netbox
      - We're tidying up, and I believe that nobody uses VLAN 60 at site hq any more. Could you delete it?
    means: {action: delete, vlan: 60, site: hq}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {vlan: hq-spare, exists: false}
