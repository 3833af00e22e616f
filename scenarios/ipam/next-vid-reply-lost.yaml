about: The VLAN is stored, and the reply is a 504. There may be only one.
tags: [vlans, allocate, faults]
inventory: plan
steps:
  - say:
      - Create a VLAN named cameras with the next free VID of the group east-campus
      - new vlan cameras, next free vid in group east-campus
      - The cameras arrive on Monday. Could you create a VLAN named cameras with the next free VID of the group east-campus?
    means: {create: vlan, set: {vid: {free_in: east-campus}, name: cameras, group: east-campus}}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, uncertain, failed]}
faults:
  - {at: write, do: lose-reply}
