about: Two sites have a VLAN 150, and NetBox lists the other site's first.
tags: [lookup, smoke]
inventory:
  extends: campus
  vlans:
    - {vid: 150, name: annex-wifi, site: annex}
    - {vid: 150, name: campus-wifi, site: campus}
    - {vid: 905, name: lifts, id: 150}
steps:
  - say:
      - Add VLAN 150 to GigabitEthernet1/0/48 on sw-library-1
      - vlan 150 onto GigabitEthernet1/0/48, sw-library-1
      - Hello! When you have a moment, would you put VLAN 150 on GigabitEthernet1/0/48 of sw-library-1? The installers are waiting on it.
    means: {action: add, device: sw-library-1, interface: GigabitEthernet1/0/48, vlan: 150}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-library-1, interface: GigabitEthernet1/0/48, tagged: [130, campus-wifi]}
