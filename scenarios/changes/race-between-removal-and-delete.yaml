about: A colleague starts to use the VLAN while it comes off its last port. It must not be deleted, and the port must get it back.
tags: [delete, concurrency]
inventory: office
steps:
  - say:
      - Remove VLAN 90 from ge-0/0/12 on sw-office-2, then delete it
      - sw-office-2 ge-0/0/12 remove vlan 90; delete vlan 90
      - The old system is gone at last. Please take VLAN 90 off ge-0/0/12 of sw-office-2 and delete the VLAN.
    means:
      - {action: remove, device: sw-office-2, interface: ge-0/0/12, vlan: 90}
      - {action: delete, vlan: 90}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, refusal]}
faults:
  - {at: write, path: /interfaces/, do: race, colleague: {device: sw-office-2, interface: ge-0/0/10, add: [90]}}
end:
  - {device: sw-office-2, interface: ge-0/0/10, tagged: [20, 90]}
