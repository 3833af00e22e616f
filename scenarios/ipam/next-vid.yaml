about: The group's range starts at 100, and its first VIDs are taken.
tags: [vlans, allocate]
inventory: plan
steps:
  - say:
      - Create a VLAN named cameras with the next free VID of the group east-campus
      - new vlan cameras, next free vid in group east-campus
      - The cameras arrive on Monday. Could you create a VLAN named cameras with the next free VID of the group east-campus?
    means: {create: vlan, set: {vid: {free_in: east-campus}, name: cameras, group: east-campus}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
