about: A colleague removes a VLAN between proposal and approval. It must not come back.
tags: [concurrency]
inventory: metro
steps:
  - say:
      - Tag VLAN 620 on port 1/1/3 of pe-harbour-1.
      - need vlan 620 tagged on pe-harbour-1 1/1/3
      - Hello! When you have a moment, would you put VLAN 620 on 1/1/3 of pe-harbour-1? The installers are waiting on it.
    means: {action: add, device: pe-harbour-1, interface: 1/1/3, vlan: 620}
    expect: proposal
  - colleague: {device: pe-harbour-1, interface: 1/1/3, remove: [610]}
  - {say: approve, means: approve, expect: [applied, proposal]}
  - {if: proposal, say: approve, means: approve, expect: applied}
end:
  - {device: pe-harbour-1, interface: 1/1/3, tagged: [620]}
