about: NetBox answers that it stored the change, and did not.
inventory: lab
steps:
  - say: Add VLAN 20 to ge-0/0/0 on rtr-lab-01
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, uncertain]}
faults:
  - {at: write, do: pretend, times: always}
