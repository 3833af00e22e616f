about: The only tagged VLAN is removed, so the write must carry an empty list.
tags: [basic]
inventory: metro
steps:
  - say:
      - Please remove VLAN 610 from interface 1/1/3 on pe-harbour-1.
      - drop vlan 610 from pe-harbour-1 1/1/3
      - We finished the migration last night. Would you tidy up by removing VLAN 610 from pe-harbour-1? It's on 1/1/3.
    means: {action: remove, device: pe-harbour-1, interface: 1/1/3, vlan: 610}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: pe-harbour-1, interface: 1/1/3, tagged: []}
