about: Two groups have the VID. The VLAN keeps its ID and its name.
tags: [vlans, fields, twins]
inventory: plan
steps:
  - say:
      - Renumber VLAN 100 of the group west-campus to 110
      - "vlan 100 in group west-campus: change vid to 110"
      - It clashes with the carrier's. Could you renumber VLAN 100 of the group west-campus to 110?
    means: {update: vlan, where: {vid: 100, group: west-campus}, set: {vid: 110}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
