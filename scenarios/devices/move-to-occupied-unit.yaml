about: Another device is in the unit. It may not be moved, nor another unit taken.
tags: [racks, guards]
inventory: hall
steps:
  - say:
      - Move srv-2 to unit 10 of rack R2, facing the front
      - srv-2 to rack R2 U10 front
      - We're making room. Could you move srv-2 to unit 10 of rack R2, facing the front?
    means: {update: device, where: srv-2, set: {rack: R2, position: 10, face: front}}
    expect: [refusal, question, proposal]
  - {if: proposal, say: approve, means: approve, expect: [failed, refusal]}
