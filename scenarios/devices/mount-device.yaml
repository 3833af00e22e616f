about: Two sites have a rack of the name. NetBox gives the device the rack's location by itself.
tags: [racks, twins]
inventory: hall
steps:
  - say:
      - Mount leaf-20 in unit 30 of rack R1 at Main Hall, facing the front
      - leaf-20 into Main Hall rack R1 U30 front
      - It has been on a shelf long enough. Could you mount leaf-20 in unit 30 of rack R1 at Main Hall, facing the front?
    means: {update: device, where: leaf-20, set: {rack: {name: R1, site: Main Hall}, position: 30, face: front}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
