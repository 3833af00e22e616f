# Two Cisco access switches. The decoys' IDs are VIDs that scenarios use, so NetBox accepts a mix-up.
vlans:
  - {vid: 110, name: staff}
  - {vid: 120, name: printers}
  - {vid: 130, name: cameras}
  - {vid: 901, name: blackhole, id: 110}
  - {vid: 902, name: visitors, id: 120}
  - {vid: 903, name: lighting, id: 130}
devices:
  - name: sw-library-1
    site: campus
    interfaces:
      - {name: GigabitEthernet1/0/1, mode: access, untagged: 110}
      - {name: GigabitEthernet1/0/47, mode: tagged}
      - {name: GigabitEthernet1/0/48, mode: tagged, tagged: [130]}
  - name: sw-library-2
    site: campus
    interfaces:
      - {name: GigabitEthernet1/0/1, mode: tagged, tagged: [110]}
      - {name: GigabitEthernet1/0/47, mode: tagged, tagged: [130]}
      - {name: GigabitEthernet1/0/48, mode: tagged, tagged: [110]}
