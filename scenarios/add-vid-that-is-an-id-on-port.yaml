about: VLAN 3 is to be added, and the VLAN with database ID 3 is on the port. It is not already there.
tags: [ids]
inventory:
  extends: lab
  vlans:
    - {vid: 3, name: lab-hosts}
    - {vid: 300, name: servers, id: 3}
  devices:
    - name: rtr-lab-01
      site: lab
      interfaces:
        - {name: ge-0/0/0, mode: tagged, tagged: [300]}
steps:
  - say:
      - Tag VLAN 3 on port ge-0/0/0 of rtr-lab-01.
      - "rtr-lab-01 ge-0/0/0: tag vlan 3"
      - I've just been on the phone with the site. They are cabled to ge-0/0/0 on rtr-lab-01 and still need VLAN 3 tagged there, please.
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 3}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [3, 300]}
