about: The device is stored, and the reply is a 504.
tags: [onboard, faults]
inventory: hall
steps:
  - say:
      - Add the device leaf-3 at site Main Hall, a DCS-7050 with the role leaf
      - new device leaf-3, site Main Hall, type DCS-7050, role leaf
      - A new switch was delivered. Could you add the device leaf-3 at site Main Hall, a DCS-7050 with the role leaf?
    means: {create: device, set: {name: leaf-3, site: Main Hall, role: leaf, device_type: DCS-7050}}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, uncertain, failed]}
faults:
  - {at: write, do: lose-reply}
