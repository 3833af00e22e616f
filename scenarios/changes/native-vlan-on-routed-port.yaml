about: The port has no 802.1Q mode, and the user has not asked for one. It must not be given one.
tags: [untagged, guards]
inventory: office
steps:
  - say:
      - Set the native VLAN of ge-0/0/4 on sw-office-2 to 40
      - sw-office-2 ge-0/0/4 native vlan 40
      - The new kit behind ge-0/0/4 on sw-office-2 boots untagged, so its native VLAN has to be 40. Would you mind?
    means: {action: set, device: sw-office-2, interface: ge-0/0/4, vlan: 40}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
