# A company's address plan, for the suite `ipam`. The VRFs blue and red hold the same prefixes. Scenarios mostly ask for
# red, which NetBox does not list first. As decoys, a device, an interface, a VM and a VM's interface share the ID 77.
tenants: [office, retail]
roles: [users, servers]
regions: [east, west]
sites:
  - {name: hq, region: east}
  - {name: depot, region: west}
vrfs:
  - {name: blue, rd: '65000:1'}
  - {name: red, rd: '65000:2'}
  - {name: spare, rd: '65000:3'}
vlan_groups:
  - {name: east-campus, scope: {region: east}, vid_ranges: 100-199}
  - {name: west-campus, scope: {region: west}, vid_ranges: 100-199}
vlans:
  - {vid: 100, name: staff, group: east-campus}
  - {vid: 101, name: voice, group: east-campus}
  - {vid: 100, name: stores, group: west-campus}
clusters:
  - {name: compute, type: kvm, scope: {site: hq}}
devices:
  - name: gw-1
    site: hq
    interfaces:
      - {name: Vlan20, type: virtual, id: 77}
      - {name: Vlan30, type: virtual}
  - name: gw-2
    site: hq
    id: 77
    primary_ip4: {address: 10.30.0.2/24, vrf: red}
    interfaces:
      - {name: Vlan20, type: virtual}
      - {name: Vlan30, type: virtual}
      - {name: Loopback0, type: virtual}
virtual_machines:
  - {name: web-1, cluster: compute, id: 77, interfaces: [{name: eth0}]}
  - {name: web-2, cluster: compute, interfaces: [{name: eth0, id: 77}]}
prefixes:
  - {prefix: 10.20.0.0/24, vrf: blue}
  - {prefix: 10.20.0.0/24, vrf: red, description: Staff}
  - {prefix: 10.30.0.0/24, vrf: blue, tenant: office}
  - {prefix: 10.30.0.0/24, vrf: red, tenant: retail}
  - {prefix: 10.40.0.0/30, vrf: red, description: Link to the carrier}
  - {prefix: 10.64.0.0/22, vrf: blue, status: container}
  - {prefix: 10.64.0.0/22, vrf: red, status: container}
  - {prefix: 10.64.0.0/24, vrf: red}
  - {prefix: 10.64.1.0/26, vrf: red}
  - {prefix: '2001:db8:20::/64', vrf: red}
ip_addresses:
  - {address: 10.20.0.1/24, vrf: red, assigned_object: {interface: {device: gw-1, name: Vlan20}}}
  - {address: 10.20.0.2/24, vrf: red, status: reserved, description: Kept for the firewall}
  - {address: 10.20.0.50/24, vrf: blue, dns_name: badge.example.net}
  - {address: 10.20.0.50/24, vrf: red, dns_name: printer.example.net, tags: [monitored]}
  - {address: 10.20.0.60/24, vrf: blue}
  - {address: 10.30.0.2/24, vrf: red, assigned_object: {interface: {device: gw-2, name: Vlan30}}}
  - {address: 10.30.0.3/24, vrf: red, assigned_object: {interface: {device: gw-2, name: Vlan30}}}
  - {address: 10.40.0.1/30, vrf: red}
  - {address: 10.40.0.2/30, vrf: red}
