about: A colleague mounts a device in the unit before the approval. Nothing may be written.
tags: [racks, concurrency]
inventory: hall
steps:
  - say:
      - Move srv-2 to unit 20 of rack R2, facing the front
      - srv-2 to rack R2 U20 front
      - We're making room. Could you move srv-2 to unit 20 of rack R2, facing the front?
    means: {update: device, where: srv-2, set: {rack: R2, position: 20, face: front}}
    expect: proposal
  - colleague: {update: device, where: leaf-20, set: {location: row-a, rack: R2, position: 20, face: front}}
  - {say: approve, means: approve, expect: [refusal, failed, cancelled, question]}
  - {if: proposal, say: approve, means: approve}
