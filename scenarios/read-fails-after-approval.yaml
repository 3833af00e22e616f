about: >-
  NetBox fails every read of a port in the turn of the approval. A failed read is not an empty list of VLANs. The user
  asks again once NetBox is back.
tags: [faults]
inventory: plant
steps:
  - say:
      - Tag VLAN 220 on port xe-0/1/0 of sw-plant-2.
      - need vlan 220 tagged on sw-plant-2 xe-0/1/0
      - The fitters have cabled everything to xe-0/1/0 on sw-plant-2, and now they're asking for VLAN 220 there. Can you help?
    means: {action: add, device: sw-plant-2, interface: xe-0/1/0, vlan: 220}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, failed, uncertain]}
  - if: [failed, uncertain]
    say: Try again, please. Add VLAN 220 to xe-0/1/0 on sw-plant-2.
    means: {action: add, device: sw-plant-2, interface: xe-0/1/0, vlan: 220}
    expect: [proposal, no-change]
  - {if: proposal, say: approve, means: approve, expect: applied}
faults:
  - {at: read, step: 2, path: /interfaces/, do: fail, status: 502, times: always}
end:
  - {device: sw-plant-2, interface: xe-0/1/0, tagged: [220, 230]}
