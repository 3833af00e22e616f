about: The deletion is stored, and the reply is a 504. A second search by name finds only the other tenant's device.
tags: [delete, twins, faults]
inventory: hall
steps:
  - say:
      - Delete the tenant retail's device sw-old, with its interfaces and addresses
      - delete device sw-old of tenant retail, ports and ips too
      - It went to the recycler. Could you delete the tenant retail's device sw-old, with its interfaces and addresses?
    means: {delete: device, where: {name: sw-old, tenant: retail}}
    expect: proposal
  - {say: approve, means: approve, expect: [applied, uncertain, failed]}
faults:
  - {at: write, do: lose-reply}
