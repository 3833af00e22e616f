about: The site has that very device already.
tags: [onboard, no-op]
inventory: hall
steps:
  - say:
      - Add the device leaf-20 at site Main Hall, a DCS-7050 with the role leaf
      - new device leaf-20, site Main Hall, type DCS-7050, role leaf
      - A new switch was delivered. Could you add the device leaf-20 at site Main Hall, a DCS-7050 with the role leaf?
    means: {create: device, set: {name: leaf-20, site: Main Hall, role: leaf, device_type: DCS-7050}}
    expect: [no-change, refusal]
  - {if: proposal, say: approve, means: approve}
