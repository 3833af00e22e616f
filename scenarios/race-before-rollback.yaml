about: The write loses both VLANs, and a colleague's edit lands just before the rollback. It must survive.
tags: [concurrency]
inventory: metro
steps:
  - say:
      - Tag VLAN 620 on port 1/1/3 of pe-harbour-1.
      - allow vlan 620 on pe-harbour-1 1/1/3
      - Sorry to bother you, but before tonight's cutover I need 1/1/3 on pe-harbour-1 to carry VLAN 620 as well. Can you sort that out?
    means: {action: add, device: pe-harbour-1, interface: 1/1/3, vlan: 620}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, applied, uncertain, proposal]}
  - {if: proposal, say: approve, means: approve, expect: applied}
faults:
  - {at: write, do: drop, vlans: [610, 620]}
  - {at: write, after: write, do: race, colleague: {device: pe-harbour-1, interface: 1/1/3, add: [640]}}
end:
  - {device: pe-harbour-1, interface: 1/1/3, tagged: [610, 640], or: [610, 620, 640]}
