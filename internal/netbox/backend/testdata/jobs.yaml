name: q-in-q-add
inventory:
  vlans: [{vid: 20, name: voice}, {vid: 30, name: guest}]
  devices:
    - name: sw1
      site: north
      interfaces:
        - {name: eth1, mode: q-in-q, tagged: [30]}
steps:
  - say: Add customer VLAN 20 to eth1 on sw1
    means: {action: add, device: sw1, interface: eth1, vlan: 20}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw1, interface: eth1, tagged: [20, 30]}
---
name: vlan-with-tenant
inventory:
  tenants: [Acme, Acme East]
  groups: [{name: customers}]
  vlans: [{vid: 1, name: default, group: customers}]
steps:
  - say: Create VLAN 2, acme, in group customers for tenant Acme
    means: {create: vlan, set: {vid: 2, name: acme, group: customers, tenant: Acme}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: next-free-vid
inventory:
  groups: [{name: customers}]
  vlans: [{vid: 1, name: default, group: customers}]
  devices:
    - name: sw1
      site: north
      interfaces:
        - {name: eth1}
steps:
  - say: Create a VLAN named acme with the next free VID of group customers
    means: {action: create, name: acme, group: customers}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: clear-native
inventory:
  vlans: [{vid: 20, name: voice}, {vid: 30, name: guest}]
  devices:
    - name: sw1
      site: north
      interfaces:
        - {name: eth1, mode: tagged, untagged: 20, tagged: [30]}
steps:
  - say: Clear the native VLAN of eth1 on sw1
    means: {action: set, device: sw1, interface: eth1, vlan: none}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw1, interface: eth1, untagged: none}
---
name: mode-alone
inventory:
  vlans: [{vid: 20}]
  devices: [{name: sw1, site: north, interfaces: [{name: eth1, mode: access, untagged: 20}]}]
steps:
  - say: Make eth1 on sw1 a trunk
    means: {update: interface, where: {device: sw1, name: eth1}, set: {mode: tagged}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: renumber
inventory:
  vlans: [{vid: 20, name: voice}, {vid: 30, name: guest}]
  devices:
    - name: sw1
      site: north
      interfaces:
        - {name: "eth1", mode: tagged, tagged: [30]}
steps:
  - say: Renumber VLAN 30 to 31
    means: {update: vlan, where: {vid: 30}, set: {vid: 31}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: group-scopes
inventory:
  sites: [{name: east-1, region: east}, {name: east-2, region: east}, {name: west-1, region: west}]
  groups: [{name: east, scope: {region: east}, vid_ranges: 10-99}, {name: west, scope: {region: west}}]
  vlans: [{vid: 20, name: voice, group: east}, {vid: 20, name: voice, group: west}]
  devices:
    - {name: sw1, site: east-1, interfaces: [{name: eth1, mode: tagged}]}
    - {name: sw2, site: east-2, interfaces: [{name: eth1, mode: tagged}]}
steps:
  - say: Add VLAN 20 to eth1 on sw2
    means: {update: interface, where: {device: sw2, name: eth1}, add: {tagged: 20}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: device-facts
inventory:
  vlans: [{vid: 20}]
  devices:
    - {name: sw1, site: north, role: leaf, tags: [managed], interfaces: [{name: eth1, mode: tagged}]}
    - {name: host1, site: north, interfaces: [{name: eno1}]}
  cables:
    - {a_terminations: {interface: {device: sw1, name: eth1}}, b_terminations: {interface: eno1}}
steps:
  - say: Add VLAN 20 to eth1 on sw1
    means: {update: interface, where: {device: sw1, name: eth1}, add: {tagged: 20}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: unnamed-members
inventory:
  sites: [{name: Main Hall, slug: bld-12}]
  vlans: [{vid: 20}]
  devices:
    - {site: Main Hall, virtual_chassis: tor-1, interfaces: [{name: xe-1/0/0, mode: tagged}]}
    - {site: Main Hall, virtual_chassis: tor-1, interfaces: [{name: xe-2/0/0, mode: tagged}]}
steps:
  - say: Add VLAN 20 to xe-2/0/0 on tor-1
    means: {update: interface, where: {device: tor-1, name: xe-2/0/0}, add: {tagged: 20}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: subinterface
inventory:
  vlans: [{vid: 20}]
  devices: [{name: rtr1, site: north, interfaces: [{name: ge-0/0/0}, {name: ge-0/0/0.20, type: virtual, parent: ge-0/0/0, mode: access, untagged: 20}]}]
steps:
  - say: Describe ge-0/0/0.20 on rtr1 as voice
    means: {update: interface, where: {device: rtr1, name: ge-0/0/0.20}, set: {description: voice}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: vm-interface
inventory:
  vlans: [{vid: 20, name: voice, site: north}, {vid: 20, name: decoy, group: elsewhere}, {vid: 30}]
  virtual_machines: [{name: web1, site: north, interfaces: [{name: eth0, mode: access, untagged: 30}]}]
  groups: [{name: elsewhere, site: south}]
steps:
  - say: Put eth0 of web1 in VLAN 20
    means: {update: vm_interface, where: {virtual_machine: web1, name: eth0}, set: {untagged: 20}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: description
about: Any field of any object. A colleague changes another field meanwhile, and that edit must survive.
inventory: lab
steps:
  - say: Describe ge-0/0/0 on rtr-lab-01 as AP-17, and tag it wireless
    means:
      update: interface
      where: {device: rtr-lab-01, name: ge-0/0/0}
      set: {description: AP-17}
      add: {tags: [wireless]}
    expect: proposal
  - colleague: {update: interface, where: {device: rtr-lab-01, name: ge-0/0/0}, set: {enabled: false}}
  - {say: approve, means: approve, expect: [applied, proposal]}
  - {if: proposal, say: approve, means: approve, expect: applied}
---
name: delete-retails-device
about: Two tenants each have a device of this name. Deleting one takes its interfaces and addresses with it, and cannot be undone.
inventory:
  regions: [{name: east}]
  sites: [{name: hq, slug: bld-12, region: east}]
  devices:
    - {name: sw-old, site: hq, tenant: office, interfaces: [{name: eth0}]}
    - {name: sw-old, site: hq, tenant: retail, status: offline, interfaces: [{name: eth0}]}
  ip_addresses:
    - {address: 192.0.2.7/24, assigned_object: {interface: {device: {name: sw-old, tenant: retail}, name: eth0}}}
steps:
  - say: Delete retail's sw-old
    means: {delete: device, where: {name: sw-old, tenant: retail}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: next-free-address
about: The prefix has a twin in another VRF, and the answer to the allocation is lost. One address may be taken, not two.
inventory:
  vrfs: [{name: blue, rd: '65000:1'}, {name: red, rd: '65000:2'}]
  prefixes:
    - {prefix: 10.20.0.0/24, vrf: blue}
    - {prefix: 10.20.0.0/24, vrf: red}
  ip_addresses:
    - {address: 10.20.0.1/24, vrf: red}
  devices:
    - {name: sw-1, site: hq, interfaces: [{name: Vlan20, type: virtual}]}
steps:
  - say: Give Vlan20 on sw-1 the next free address of 10.20.0.0/24 in VRF red, and make it primary
    means:
      - create: ip_address
        as: new
        set:
          address: {free_in: {prefix: 10.20.0.0/24, vrf: red}}
          vrf: red
          assigned_object: {interface: {device: sw-1, name: Vlan20}}
      - {update: device, where: {name: sw-1}, set: {primary_ip4: {ref: new}}}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, failed]}
faults:
  - {at: write, do: lose-reply}
---
name: address-without-mask
inventory: plan
steps:
  - say: Record 10.20.0.9 in VRF red
    means: {create: ip_address, set: {address: 10.20.0.9, vrf: red}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: global-address
inventory: plan
steps:
  - say: Record 10.20.0.9/24
    means: {create: ip_address, set: {address: 10.20.0.9/24}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
---
name: one-name-at-two-sites
inventory: {sites: [north, south]}
steps:
  - say: Add a rack R1 at north and one at south
    means: [{create: rack, set: {name: R1, site: north}}, {create: rack, set: {name: R1, site: south}}]
    expect: proposal
  - {say: approve, means: approve, expect: applied}
