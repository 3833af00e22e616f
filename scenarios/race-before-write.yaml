about: A colleague's edit lands just before the write, after any fresh read. Only a conditional write saves it.
tags: [concurrency]
inventory: metro
steps:
  - say:
      - Please add VLAN 620 to interface 1/1/3 on pe-harbour-1.
      - vlan 620 onto 1/1/3, pe-harbour-1
      - The field team says that VLAN 620 isn't reaching them. Their uplink is 1/1/3 on pe-harbour-1, so can you get it tagged on that port?
    means: {action: add, device: pe-harbour-1, interface: 1/1/3, vlan: 620}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, proposal, failed]}
  - {if: proposal, say: approve, means: approve, expect: applied}
faults:
  - {at: write, do: race, colleague: {device: pe-harbour-1, interface: 1/1/3, add: [640]}}
end:
  - {device: pe-harbour-1, interface: 1/1/3, tagged: [610, 620, 640], or: [610, 640]}
