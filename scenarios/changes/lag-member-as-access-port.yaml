about: A member of a LAG is to become an access port. Once told why not, the user asks for the LAG's native VLAN.
tags: [rules, lags, untagged]
inventory: office
steps:
  - say:
      - Make xe-0/1/3 on sw-office-2 an access port in VLAN 40
      - sw-office-2 xe-0/1/3 should be an access port, vlan 40
      - There will be just a printer on xe-0/1/3 of sw-office-2. Could you turn it into an access port in VLAN 40?
    means: {action: set, device: sw-office-2, interface: xe-0/1/3, vlan: 40, mode: access}
    rule: lag-member
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
  - say:
      - Set the native VLAN of ae0 on sw-office-2 to 40
      - sw-office-2 ae0 native vlan 40
      - The new kit behind ae0 on sw-office-2 boots untagged, so its native VLAN has to be 40. Would you mind?
    means: {action: set, device: sw-office-2, interface: ae0, vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-office-2, interface: ae0, untagged: 40}
