about: Uses the general forms.
inventory:
  sites:
    - {name: hq, slug: bld-12, status: planned, latitude: 52.50, id: 11}
    - {name: annex, id: 12}
  manufacturers: [{name: Juniper, id: 21}]
  device_types: [{model: EX4300, manufacturer: Juniper, id: 22}]
  vlan_groups: [{name: floor, scope: {site: hq}, vid_ranges: [[1, 99]], id: 31}]
  vlans: [{vid: 20, name: voice, group: floor, description: phones, id: 41}]
  devices:
    - {name: sw, site: hq, device_type: EX4300, role: Access Switch, serial: 0017, id: 51}
    - {name: sw, site: annex, status: offline, interfaces: [{name: e1, id: 62}], id: 52}
  interfaces:
    - {device: {name: sw, site: hq}, name: e1.5, type: virtual, parent: e1, id: 63}
    - {device: {name: sw, site: hq}, name: e1, mode: tagged, tagged_vlans: [{vid: 20, group: floor}], id: 61}
steps:
  - say: Create the site depot and move the switch of annex there. At hq, describe e1 as AP-17 and tag it wireless.
    means:
      - {create: site, set: {name: depot}, as: new}
      - {update: device, where: {name: sw, site: annex}, set: {site: {ref: new}}}
      - update: interface
        where: {device: {name: sw, site: hq}, name: e1}
        set: {description: AP-17}
        add: {tags: [wireless]}
    expect: proposal
  - colleague:
      - {update: interface, where: {device: {name: sw, site: hq}, name: e1}, set: {enabled: false}, remove: {tagged_vlans: 20}}
      - {create: device, set: {name: spare, site: hq}}
  - {say: approve, means: approve, expect: applied}
