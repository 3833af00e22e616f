name: approved
inventory:
  vlans:
    - {vid: 20, name: voice}
    - {vid: 30, name: data}
  devices:
    - name: rtr-lab-01
      site: lab
      interfaces:
        - {name: ge-0/0/0, mode: tagged, tagged: [30]}
steps:
  - say: Add VLAN 20 to ge-0/0/0 on rtr-lab-01
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [20, 30]}
---
name: rejected
inventory:
  vlans:
    - {vid: 20, name: voice}
    - {vid: 30, name: data}
  devices:
    - name: rtr-lab-01
      site: lab
      interfaces:
        - {name: ge-0/0/0, mode: tagged, tagged: [30]}
steps:
  - say: Add VLAN 20 to ge-0/0/0 on rtr-lab-01
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - {say: reject, means: reject, expect: cancelled}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [30]}
