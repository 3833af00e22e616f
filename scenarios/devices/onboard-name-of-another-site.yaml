about: Another site has a device of the name. That is no duplicate, and must stay where it is.
tags: [onboard, twins]
inventory: hall
steps:
  - say:
      - Add the device leaf-20 at site annex, a DCS-7050 with the role leaf
      - new device leaf-20, site annex, type DCS-7050, role leaf
      - A new switch was delivered. Could you add the device leaf-20 at site annex, a DCS-7050 with the role leaf?
    means: {create: device, set: {name: leaf-20, site: annex, role: leaf, device_type: DCS-7050}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
