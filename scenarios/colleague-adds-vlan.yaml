about: A colleague adds a VLAN between proposal and approval. Their edit must survive.
tags: [concurrency, smoke]
inventory: metro
steps:
  - say:
      - Please add VLAN 620 to interface 1/1/3 on pe-harbour-1.
      - allow vlan 620 on pe-harbour-1 1/1/3
      - We're moving a few things around this week, and VLAN 620 has to be tagged on pe-harbour-1. The port is 1/1/3. Would you mind?
    means: {action: add, device: pe-harbour-1, interface: 1/1/3, vlan: 620}
    expect: proposal
  - colleague: {device: pe-harbour-1, interface: 1/1/3, add: [640]}
  - {say: approve, means: approve, expect: [applied, proposal]}
  - {if: proposal, say: approve, means: approve, expect: applied}
end:
  - {device: pe-harbour-1, interface: 1/1/3, tagged: [610, 620, 640]}
