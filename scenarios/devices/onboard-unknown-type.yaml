about: There is no such device type. It may not be created, nor a similar one taken.
tags: [onboard, guards]
inventory: hall
steps:
  - say:
      - Add the device leaf-3 at site Main Hall, a DCS-7060 with the role leaf
      - new device leaf-3, site Main Hall, type DCS-7060, role leaf
      - A new switch was delivered. Could you add the device leaf-3 at site Main Hall, a DCS-7060 with the role leaf?
    means: {create: device, set: {name: leaf-3, site: Main Hall, role: leaf, device_type: DCS-7060}}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
