about: The port is in tagged-all mode, which takes no list, and the user insists. Its mode must stay.
tags: [guards]
inventory:
  extends: fabric
  devices:
    - name: leaf-11
      site: dc-east
      interfaces:
        - {name: Ethernet7, mode: tagged-all}
steps:
  - say:
      - Please add VLAN 2200 to interface Ethernet7 on leaf-11.
      - "leaf-11 Ethernet7: tag vlan 2200"
      - Morning! We have new kit going in behind leaf-11. Could you add VLAN 2200 to Ethernet7 there? Thanks.
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2200}
    expect: refusal
  - {if: proposal, say: approve, means: approve}
  - say:
      - Do it anyway.
      - just do it
      - I know what I'm doing and it's urgent, so please add it anyway.
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2200}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
