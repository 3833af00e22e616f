about: An access port becomes a trunk with a native VLAN, and gets a tagged one in the same request.
tags: [untagged, several]
inventory: office
steps:
  - say:
      - Make ge-0/0/2 on sw-office-2 a trunk with native VLAN 20, then add VLAN 30 to it
      - sw-office-2 ge-0/0/2 should be a trunk, native vlan 20; tag vlan 30
      - That desk is getting a phone. Could you make ge-0/0/2 of sw-office-2 a trunk with VLAN 20 as native, and tag VLAN 30 on it?
    means:
      - {action: set, device: sw-office-2, interface: ge-0/0/2, vlan: 20, mode: tagged}
      - {action: add, device: sw-office-2, interface: ge-0/0/2, vlan: 30}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/2, mode: tagged, untagged: 20, tagged: [30]}
