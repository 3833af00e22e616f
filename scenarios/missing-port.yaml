about: The request names no port, and the device has two trunks. The answer to the question names only the port.
tags: [dialogue]
inventory: lab
steps:
  - say:
      - Add VLAN 20 on rtr-lab-01
      - rtr-lab-01 needs vlan 20
      - We're putting phones behind rtr-lab-01. Would you tag VLAN 20 on its trunk?
    means: {action: add, device: rtr-lab-01, vlan: 20}
    expect: question
  - say:
      - The interface is ge-0/0/0.
      - ge-0/0/0
      - Ah, of course, there's more than one. I mean ge-0/0/0.
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [20, 30]}
