# Two Nokia edge routers. The decoys' IDs are VIDs that scenarios use, so NetBox accepts a mix-up.
vlans:
  - {vid: 610, name: internet}
  - {vid: 620, name: iptv}
  - {vid: 640, name: wholesale}
  - {vid: 1701, name: probes, id: 610}
  - {vid: 1702, name: timing, id: 620}
  - {vid: 1704, name: telemetry, id: 640}
devices:
  - name: pe-harbour-1
    site: harbour
    interfaces:
      - {name: 1/1/3, mode: tagged, tagged: [610]}
  - name: pe-harbour-2
    site: harbour
    interfaces:
      - {name: 1/1/3, mode: tagged, tagged: [640]}
