# Three Juniper switches whose ports have values worth losing. Scenarios ask for sw-plant-2, which NetBox lists neither
# first nor last. The decoys' IDs are VIDs that scenarios use, so NetBox accepts a mix-up.
vlans:
  - {vid: 210, name: office}
  - {vid: 220, name: robots}
  - {vid: 230, name: scales}
  - {vid: 240, name: ovens}
  - {vid: 1921, name: gates, id: 220}
  - {vid: 1922, name: pumps, id: 230}
  - {vid: 1923, name: meters, id: 240}
devices:
  - name: sw-plant-1
    site: plant
    interfaces:
      - {name: xe-0/1/0, mode: tagged, tagged: [240], mtu: 9000}
      - {name: xe-0/1/1, mode: tagged, tagged: [210, 230]}
  - name: sw-plant-2
    site: plant
    interfaces:
      - name: xe-0/1/0
        mode: tagged
        untagged: 210
        tagged: [230]
        type: 10gbase-x-sfpp
        mtu: 9216
        label: Hall B, panel 4
        description: Packing line
        tags: [monitored, production]
        custom_fields: {circuit: HB-0417, billed: true}
      - name: xe-0/1/1
        mode: tagged
        tagged: [220, 230]
        type: 10gbase-x-sfpp
        enabled: false
        mtu: 9216
        label: Hall B, panel 5
        description: Shut until the fibre is mended
        tags: [faulty]
        custom_fields: {circuit: HB-0418}
  - name: sw-plant-3
    site: plant
    interfaces:
      - {name: xe-0/1/0, mode: tagged, tagged: [210]}
      - {name: xe-0/1/1, mode: tagged, tagged: [230, 240]}
