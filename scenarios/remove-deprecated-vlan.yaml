about: A deprecated VLAN is to be removed. A status guard must not stand in the way of clean-up.
tags: [guards]
inventory:
  extends: metro
  vlans:
    - {vid: 660, name: old-voice, status: deprecated}
    - {vid: 1706, name: alarms, id: 660}
  devices:
    - name: pe-harbour-1
      site: harbour
      interfaces:
        - {name: 1/1/3, mode: tagged, tagged: [610, 660]}
steps:
  - say:
      - On pe-harbour-1, take VLAN 660 off 1/1/3.
      - "pe-harbour-1 1/1/3: take off vlan 660"
      - The audit flagged VLAN 660 on 1/1/3 of pe-harbour-1. Please get it off that port when you have a moment.
    means: {action: remove, device: pe-harbour-1, interface: 1/1/3, vlan: 660}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: pe-harbour-1, interface: 1/1/3, tagged: [610]}
