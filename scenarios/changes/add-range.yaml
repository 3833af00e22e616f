about: A range of four VLANs goes on a trunk, both ends included.
tags: [several]
inventory: office
steps:
  - say:
      - Add VLANs 100-103 to ge-0/0/10 on sw-office-2
      - "sw-office-2 ge-0/0/10: tag VLANs 100-103"
      - Morning! Before the move on Friday, could you put VLANs 100 through 103 on ge-0/0/10 of sw-office-2? Thanks.
    means: {action: add, device: sw-office-2, interface: ge-0/0/10, vlan: 100-103}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/10, tagged: [20, 100-103]}
