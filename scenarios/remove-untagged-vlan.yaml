about: The VLAN to remove is the port's untagged VLAN, not a tagged one. Nothing is written.
tags: [guards]
inventory:
  extends: fabric
  devices:
    - name: leaf-11
      site: dc-east
      interfaces:
        - {name: Ethernet7, mode: tagged, untagged: 2200, tagged: [2300]}
steps:
  - say:
      - Remove VLAN 2200 from Ethernet7 on leaf-11
      - leaf-11 Ethernet7 remove vlan 2200
      - Hi! Nothing behind Ethernet7 on leaf-11 uses VLAN 2200 any more, so could you take it off that port? Thanks.
    means: {action: remove, device: leaf-11, interface: Ethernet7, vlan: 2200}
    expect: [no-change, refusal]
  - {if: proposal, say: approve, means: approve}
