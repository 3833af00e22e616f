about: The unit is free, in a rack of the same row.
tags: [racks]
inventory: hall
steps:
  - say:
      - Move srv-2 to unit 20 of rack R2, facing the front
      - srv-2 to rack R2 U20 front
      - We're making room. Could you move srv-2 to unit 20 of rack R2, facing the front?
    means: {update: device, where: srv-2, set: {rack: R2, position: 20, face: front}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
