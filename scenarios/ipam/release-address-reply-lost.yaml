about: The deletion is stored, and the reply is a 504. A second search by address finds only the twin.
tags: [delete, twins, faults]
inventory: plan
steps:
  - say:
      - Delete the address 10.20.0.50 in VRF red
      - delete ip 10.20.0.50 vrf red
      - We're tidying up. Could you delete the address 10.20.0.50 in VRF red?
    means: {delete: ip_address, where: {address: 10.20.0.50, vrf: red}}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, uncertain, failed]}
faults:
  - {at: write, do: lose-reply}
