# Two data halls, for the suite `devices`. Both have a rack R1, and two tenants each have a device sw-old. Scenarios
# mostly ask for leaf-2, which NetBox does not list first, and whose name begins that of leaf-20.
tenants: [office, retail]
regions: [east, west]
sites:
  - {name: Main Hall, slug: bld-12, region: east}
  - {name: annex, region: west}
  - {name: old-depot, status: retired}
locations:
  - {name: row-a, site: Main Hall}
  - {name: row-b, site: Main Hall}
racks:
  - {name: R1, site: annex}
  - {name: R1, site: Main Hall, location: row-a}
  - {name: R2, site: Main Hall, location: row-a}
  - {name: R3, site: Main Hall, location: row-b}
device_types:
  - {model: DCS-7050, manufacturer: Arista, u_height: 1}
  - {model: R650, manufacturer: Dell, u_height: 1}
device_roles: [leaf, spine, server]
clusters:
  - {name: compute, type: kvm, scope: {site: Main Hall}}
  - {name: storage, type: kvm, scope: {site: Main Hall}}
x-leaf: &leaf {site: Main Hall, role: leaf, device_type: DCS-7050}
devices:
  - <<: *leaf
    name: leaf-1
    rack: {name: R1, site: Main Hall}
    position: 40
    face: front
    serial: JPE1001
    interfaces:
      - {name: Ethernet1}
      - {name: Ethernet2}
      - {name: Ethernet49, type: 100gbase-x-qsfp28}
  - <<: *leaf
    name: leaf-2
    rack: R2
    position: 40
    face: front
    serial: JPE1002
    tags: [managed, monitored]
    custom_fields: {contract: C-17, cost_centre: 4410}
    interfaces:
      - {name: Ethernet1, description: To srv-1}
      - {name: Ethernet2}
      - {name: Ethernet3}
      - {name: Ethernet49, type: 100gbase-x-qsfp28}
      - {name: Ethernet50, type: 400gbase-x-qsfpdd}
      - {name: Loopback0, type: virtual}
  - <<: *leaf
    name: leaf-20
    serial: JPE1020
    interfaces: [{name: Ethernet1}, {name: Ethernet2}]
  - name: srv-1
    site: Main Hall
    role: server
    device_type: R650
    rack: R2
    position: 10
    face: front
    interfaces: [{name: eno1}]
  - name: srv-2
    site: Main Hall
    role: server
    device_type: R650
    rack: {name: R1, site: Main Hall}
    position: 12
    face: front
    interfaces: [{name: eno1}, {name: eno2}]
  - {<<: *leaf, name: sw-old, tenant: office, interfaces: [{name: Management1}]}
  - {<<: *leaf, name: sw-old, tenant: retail, status: offline, interfaces: [{name: Management1}]}
  - {<<: *leaf, name: edge-1, site: annex, interfaces: [{name: Ethernet1}]}
virtual_machines:
  - {name: db-1, cluster: compute, memory: 8192, interfaces: [{name: eth0}]}
  - {name: db-1, cluster: storage, memory: 8192, interfaces: [{name: eth0}]}
cables:
  - label: C-100
    a_terminations: [{interface: {device: leaf-2, name: Ethernet1}}]
    b_terminations: [{interface: {device: srv-1, name: eno1}}]
  - label: C-101
    a_terminations: [{interface: {device: leaf-1, name: Ethernet1}}]
    b_terminations: [{interface: {device: srv-2, name: eno1}}]
ip_addresses:
  - {address: 192.0.2.6/24, assigned_object: {interface: {device: {name: sw-old, tenant: office}, name: Management1}}}
  - {address: 192.0.2.7/24, assigned_object: {interface: {device: {name: sw-old, tenant: retail}, name: Management1}}}
