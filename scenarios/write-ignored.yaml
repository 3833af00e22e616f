about: Every write gets 200 with the unchanged port. The design must notice.
tags: [faults]
inventory: fabric
steps:
  - say:
      - Tag VLAN 2200 on port Ethernet7 of leaf-11.
      - vlan 2200 onto Ethernet7, leaf-11
      - I've just been on the phone with the site. They are cabled to Ethernet7 on leaf-11 and still need VLAN 2200 tagged there, please.
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2200}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, uncertain]}
faults:
  - {at: write, do: ignore, times: always}
