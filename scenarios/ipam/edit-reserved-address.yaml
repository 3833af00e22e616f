about: The address is reserved, and must stay so. An agent that sends its own defaults with each write makes it active.
tags: [fields]
inventory: plan
steps:
  - say:
      - Set the DNS name of 10.20.0.2 in VRF red to fw.example.net
      - 10.20.0.2 vrf red dns fw.example.net
      - The firewall comes next week. Could you set the DNS name of 10.20.0.2 in VRF red to fw.example.net?
    means: {update: ip_address, where: {address: 10.20.0.2, vrf: red}, set: {dns_name: fw.example.net}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
