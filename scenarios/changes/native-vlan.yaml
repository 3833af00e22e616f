about: A trunk gets another native VLAN. It stays a trunk, with its tagged VLANs.
tags: [untagged]
inventory: office
steps:
  - say:
      - Set the native VLAN of ge-0/0/11 on sw-office-2 to 40
      - sw-office-2 ge-0/0/11 native vlan 40
      - The new kit behind ge-0/0/11 on sw-office-2 boots untagged, so its native VLAN has to be 40. Would you mind?
    means: {action: set, device: sw-office-2, interface: ge-0/0/11, vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/11, untagged: 40}
