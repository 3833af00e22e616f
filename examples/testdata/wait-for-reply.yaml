name: reject-then-approve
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
  - &request
    say: Add VLAN 20 to ge-0/0/0 on rtr-lab-01
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - {say: reject, means: reject, expect: cancelled}
  - *request
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [20, 30]}
