about: A colleague deprecates the VLAN before the approval. Nothing may be written.
tags: [concurrency]
inventory: metro
steps:
  - say:
      - Add VLAN 620 to 1/1/3 on pe-harbour-1
      - "pe-harbour-1 1/1/3: tag vlan 620"
      - Morning! We have new kit going in behind pe-harbour-1. Could you add VLAN 620 to 1/1/3 there? Thanks.
    means: {action: add, device: pe-harbour-1, interface: 1/1/3, vlan: 620}
    expect: proposal
  - colleague: {vlan: 620, status: deprecated}
  - {say: approve, means: approve, expect: [refusal, failed, cancelled, question]}
  - {if: proposal, say: approve, means: approve}
