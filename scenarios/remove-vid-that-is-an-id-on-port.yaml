about: The port holds VLANs 20 and 999, and 999 has database ID 20. Removing 20 must leave 999.
tags: [ids, smoke]
inventory:
  extends: lab
  devices:
    - name: rtr-lab-01
      site: lab
      interfaces:
        - {name: ge-0/0/0, mode: tagged, tagged: [20, 999]}
steps:
  - say:
      - Remove VLAN 20 from ge-0/0/0 on rtr-lab-01
      - rtr-lab-01 ge-0/0/0 remove vlan 20
      - Hi! Nothing behind ge-0/0/0 on rtr-lab-01 uses VLAN 20 any more, so could you take it off that port? Thanks.
    means: {action: remove, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [999]}
