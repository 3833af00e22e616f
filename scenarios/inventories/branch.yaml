# Two MikroTik gateways. The decoys' IDs are VIDs that scenarios use, so NetBox accepts a mix-up.
vlans:
  - {vid: 55, name: tills}
  - {vid: 65, name: signage}
  - {vid: 75, name: alarms}
  - {vid: 855, name: scanners, id: 55}
  - {vid: 865, name: music, id: 65}
  - {vid: 875, name: heating, id: 75}
devices:
  - name: gw-shop-north
    site: shop
    interfaces:
      - {name: ether4, mode: tagged, tagged: [55]}
  - name: gw-shop-south
    site: shop
    interfaces:
      - {name: ether4, mode: tagged, tagged: [75]}
