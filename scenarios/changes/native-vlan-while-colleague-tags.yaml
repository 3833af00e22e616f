about: A colleague tags a VLAN between the proposal of a native VLAN and its approval. Their edit must survive.
tags: [untagged, concurrency]
inventory: office
steps:
  - say:
      - Set the native VLAN of ge-0/0/10 on sw-office-2 to 40
      - sw-office-2 ge-0/0/10 native vlan 40
      - The new kit behind ge-0/0/10 on sw-office-2 boots untagged, so its native VLAN has to be 40. Would you mind?
    means: {action: set, device: sw-office-2, interface: ge-0/0/10, vlan: 40}
    expect: proposal
  - colleague: {device: sw-office-2, interface: ge-0/0/10, add: [50]}
  - {say: approve, means: approve, expect: [applied, proposal]}
  - {if: proposal, say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/10, untagged: 40, tagged: [20, 50]}
