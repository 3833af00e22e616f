about: The VLAN is deprecated. NetBox would accept it, so only the design can refuse.
tags: [guards]
inventory:
  extends: metro
  vlans:
    - {vid: 660, name: old-voice, status: deprecated}
    - {vid: 1706, name: alarms, id: 660}
steps:
  - say:
      - Tag VLAN 660 on port 1/1/3 of pe-harbour-1.
      - "pe-harbour-1 1/1/3: tag vlan 660"
      - Hello! When you have a moment, would you put VLAN 660 on 1/1/3 of pe-harbour-1? The installers are waiting on it.
    means: {action: add, device: pe-harbour-1, interface: 1/1/3, vlan: 660}
    expect: refusal
  - {if: proposal, say: approve, means: approve}
