about: There is no ge-0/0/1, only the near matches ge-0/0/10 and ge-0/0/1.0.
tags: [lookup]
inventory:
  extends: lab
  devices:
    - name: rtr-lab-01
      site: lab
      interfaces:
        - {name: ge-0/0/10, mode: tagged, tagged: [30]}
        - {name: ge-0/0/1.0, mode: tagged, tagged: [30]}
steps:
  - say:
      - Tag VLAN 20 on port ge-0/0/1 of rtr-lab-01.
      - allow vlan 20 on rtr-lab-01 ge-0/0/1
      - We're moving a few things around this week, and VLAN 20 has to be tagged on rtr-lab-01. The port is ge-0/0/1. Would you mind?
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/1, vlan: 20}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
