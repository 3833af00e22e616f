about: A range of VLANs comes off a trunk, and the VLAN beside it stays.
tags: [several]
inventory: office
steps:
  - say:
      - Remove VLANs 100-102 from ge-0/0/12 on sw-office-2
      - sw-office-2 ge-0/0/12 remove VLANs 100-102
      - That project has ended. Would you take VLANs 100 through 102 off ge-0/0/12 of sw-office-2?
    means: {action: remove, device: sw-office-2, interface: ge-0/0/12, vlan: 100-102}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ge-0/0/12, tagged: [90]}
