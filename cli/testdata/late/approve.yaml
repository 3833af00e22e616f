name: approve
inventory:
  vlans: [{vid: 10, name: old}, {vid: 20, name: new}]
  devices:
    - {name: rtr, site: lab, interfaces: [{name: ge-0/0/0, mode: tagged, tagged: [10]}]}
steps:
  - {say: Add VLAN 20 to ge-0/0/0 on rtr, means: {action: add, device: rtr, interface: ge-0/0/0, vlan: 20}, expect: proposal}
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr, interface: ge-0/0/0, tagged: [10, 20]}
