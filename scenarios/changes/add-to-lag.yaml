about: A VLAN goes on a LAG. Its members stay as they are.
tags: [lags]
inventory: office
steps:
  - say:
      - Add VLAN 40 to ae0 on sw-office-2
      - "sw-office-2 ae0: tag VLAN 40"
      - Morning! Before the move on Friday, could you put VLAN 40 on ae0 of sw-office-2? Thanks.
    means: {action: add, device: sw-office-2, interface: ae0, vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ae0, tagged: [20, 30, 40]}
