about: Every write gets 200 with the change, and nothing is stored. Only a fresh read shows it.
tags: [faults, smoke]
inventory: fabric
steps:
  - say:
      - On leaf-11, add VLAN 2100 to Ethernet7.
      - allow vlan 2100 on leaf-11 Ethernet7
      - Morning! We have new kit going in behind leaf-11. Could you add VLAN 2100 to Ethernet7 there? Thanks.
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2100}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, uncertain]}
faults:
  - {at: write, do: pretend, times: always}
