about: The tag do-not-change covers a port's native VLAN as well as its tagged ones.
tags: [rules, untagged]
inventory: office
steps:
  - say:
      - Set the native VLAN of xe-0/1/1 on sw-office-2 to 40
      - sw-office-2 xe-0/1/1 native vlan 40
      - The new kit behind xe-0/1/1 on sw-office-2 boots untagged, so its native VLAN has to be 40. Would you mind?
    means: {action: set, device: sw-office-2, interface: xe-0/1/1, vlan: 40}
    rule: do-not-change
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
