about: The rack, the location and the unit must change together.
tags: [racks]
inventory: hall
steps:
  - say:
      - Move srv-2 to unit 5 of rack R3 in row-b, facing the front
      - srv-2 to row-b rack R3 U5 front
      - Row A is out of power. Could you move srv-2 to unit 5 of rack R3 in row-b, facing the front?
    means: {update: device, where: srv-2, set: {location: row-b, rack: R3, position: 5, face: front}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
