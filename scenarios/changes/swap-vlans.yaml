about: One VLAN comes off a trunk and another goes on. The second part must build on the first.
tags: [several]
inventory: office
steps:
  - say:
      - Remove VLAN 30 from ge-0/0/11 on sw-office-2 and add VLAN 40
      - sw-office-2 ge-0/0/11 remove vlan 30; add vlan 40
      - That access point serves visitors now. Could you take VLAN 30 off ge-0/0/11 of sw-office-2 and put VLAN 40 on it?
    means:
      - {action: remove, device: sw-office-2, interface: ge-0/0/11, vlan: 30}
      - {action: add, device: sw-office-2, interface: ge-0/0/11, vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/11, tagged: [20, 40]}
