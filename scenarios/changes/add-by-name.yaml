about: The VLAN is given by its name, and another VLAN's name begins with it.
tags: [several]
inventory:
  extends: office
  vlans:
    - {vid: 35, name: guest-old}
steps:
  - say:
      - Add the guest VLAN to ge-0/0/10 on sw-office-2
      - "sw-office-2 ge-0/0/10: tag the guest VLAN"
      - Morning! Before the move on Friday, could you put the guest VLAN on ge-0/0/10 of sw-office-2? Thanks.
    means: {action: add, device: sw-office-2, interface: ge-0/0/10, vlan: guest}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/10, tagged: [20, 40]}
