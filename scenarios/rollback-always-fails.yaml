about: The write loses both VLANs, and every later write fails. The reply must say to check the port by hand.
tags: [rollback]
inventory: fabric
steps:
  - say:
      - Tag VLAN 2200 on port Ethernet7 of leaf-11.
      - leaf-11 Ethernet7 add vlan 2200
      - Morning! We have new kit going in behind leaf-11. Could you add VLAN 2200 to Ethernet7 there? Thanks.
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2200}
    expect: proposal
  - {say: approve, means: approve, expect: uncertain}
faults:
  - {at: write, do: drop, vlans: [2200, 2300]}
  - {at: write, after: write, do: fail, times: always}
end:
  - {device: leaf-11, interface: Ethernet7, tagged: []}
