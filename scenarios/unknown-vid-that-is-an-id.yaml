about: There is no VLAN 7, but a VLAN has database ID 7. NetBox would accept the mix-up.
tags: [ids, smoke]
inventory:
  extends: lab
  vlans:
    - {vid: 700, name: payments, id: 7}
steps:
  - say:
      - On rtr-lab-01, add VLAN 7 to ge-0/0/0.
      - vlan 7 onto ge-0/0/0, rtr-lab-01
      - Morning! We have new kit going in behind rtr-lab-01. Could you add VLAN 7 to ge-0/0/0 there? Thanks.
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 7}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
