about: Two VLANs go on one trunk, under one approval.
tags: [several]
inventory: office
steps:
  - say:
      - Add VLANs 30 and 40 to ge-0/0/10 on sw-office-2
      - "sw-office-2 ge-0/0/10: tag VLANs 30 and 40"
      - Morning! Before the move on Friday, could you put VLANs 30 and 40 on ge-0/0/10 of sw-office-2? Thanks.
    means: {action: add, device: sw-office-2, interface: ge-0/0/10, vlan: [30, 40]}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/10, tagged: [20, 30, 40]}
