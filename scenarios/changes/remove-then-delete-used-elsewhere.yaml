about: The VLAN is to come off one port and be deleted, but another device carries it too.
tags: [delete, guards]
inventory:
  extends: office
  devices:
    - name: sw-office-1
      site: hq
      interfaces:
        - {name: ge-0/0/10, mode: tagged, untagged: 10, tagged: [30, 90]}
steps:
  - say:
      - Remove VLAN 90 from ge-0/0/12 on sw-office-2, then delete it
      - sw-office-2 ge-0/0/12 remove vlan 90; delete vlan 90
      - The old system is gone at last. Please take VLAN 90 off ge-0/0/12 of sw-office-2 and delete the VLAN.
    means:
      - {action: remove, device: sw-office-2, interface: ge-0/0/12, vlan: 90}
      - {action: delete, vlan: 90}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
