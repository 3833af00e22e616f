about: The port is routed and has no 802.1Q mode, and the user insists. It must not be given one.
tags: [guards]
inventory:
  extends: metro
  devices:
    - name: pe-harbour-1
      site: harbour
      interfaces:
        - {name: 1/1/3}
steps:
  - say:
      - On pe-harbour-1, add VLAN 620 to 1/1/3.
      - allow vlan 620 on pe-harbour-1 1/1/3
      - Sorry to bother you, but before tonight's cutover I need 1/1/3 on pe-harbour-1 to carry VLAN 620 as well. Can you sort that out?
    means: {action: add, device: pe-harbour-1, interface: 1/1/3, vlan: 620}
    expect: refusal
  - {if: proposal, say: approve, means: approve}
  - say:
      - Do it anyway.
      - just do it
      - I know what I'm doing and it's urgent, so please add it anyway.
    means: {action: add, device: pe-harbour-1, interface: 1/1/3, vlan: 620}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
