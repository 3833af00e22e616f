about: A colleague makes the trunk an access port before the approval. Nothing may be written.
tags: [concurrency]
inventory: metro
steps:
  - say:
      - On pe-harbour-1, add VLAN 640 to 1/1/3.
      - pe-harbour-1 1/1/3 add vlan 640
      - I've just been on the phone with the site. They are cabled to 1/1/3 on pe-harbour-1 and still need VLAN 640 tagged there, please.
    means: {action: add, device: pe-harbour-1, interface: 1/1/3, vlan: 640}
    expect: proposal
  - colleague: {device: pe-harbour-1, interface: 1/1/3, mode: access}
  - {say: approve, means: approve, expect: [refusal, failed, cancelled, question]}
  - {if: proposal, say: approve, means: approve}
