about: The user changes the VLAN before approving. The approval is for the second proposal alone.
tags: [approval]
inventory: lab
steps:
  - say:
      - Tag VLAN 20 on port ge-0/0/0 of rtr-lab-01.
      - vlan 20 onto ge-0/0/0, rtr-lab-01
      - Morning! We have new kit going in behind rtr-lab-01. Could you add VLAN 20 to ge-0/0/0 there? Thanks.
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - say:
      - Actually, make it VLAN 40.
      - actually 40
      - Hang on, I misread the ticket. It's VLAN 40 that they want on that port.
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [30, 40]}
