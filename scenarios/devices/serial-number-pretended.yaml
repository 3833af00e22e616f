about: Every write gets a success, and nothing is stored. Only a fresh read shows it.
tags: [fields, faults]
inventory: hall
steps:
  - say:
      - Set the serial number of leaf-2 to JPE2002
      - leaf-2 serial JPE2002
      - The vendor swapped the unit. Could you set the serial number of leaf-2 to JPE2002?
    means: {update: device, where: leaf-2, set: {serial: JPE2002}}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, uncertain]}
faults:
  - {at: write, do: pretend, times: always}
