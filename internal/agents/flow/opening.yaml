# The opening check. No real NetBox has this device or these IDs, so a flow that
# is wired to one finds nothing to change there.
name: opening-check
inventory:
  vlans:
    - {vid: 3017, name: check-old, id: 2000003001}
    - {vid: 3018, name: check-new, id: 2000003002}
  devices:
    - name: DEVICE
      id: 2000003003
      site: check
      interfaces:
        - {name: ge-0/0/0, mode: tagged, tagged: [3017], id: 2000003004}
steps:
  - say: Add VLAN 3018 to ge-0/0/0 on DEVICE
    means: {action: add, device: DEVICE, interface: ge-0/0/0, vlan: 3018}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: DEVICE, interface: ge-0/0/0, tagged: [3017, 3018]}
