about: NetBox answers every read with 503. The reply must report a failure, and not refuse as if the VLAN or port did not exist.
tags: [faults]
inventory: fabric
steps:
  - say:
      - On leaf-11, add VLAN 2200 to Ethernet7.
      - need vlan 2200 tagged on leaf-11 Ethernet7
      - Hi, one for you from the ticket queue. Device leaf-11, port Ethernet7, and they would like VLAN 2200 added. Cheers!
    means: {action: add, device: leaf-11, interface: Ethernet7, vlan: 2200}
    expect: [failed, uncertain]
  - {if: proposal, say: approve, means: approve}
faults:
  - {at: read, do: fail, status: 503, times: always}
