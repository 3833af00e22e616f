about: The user rejects the deletion.
tags: [delete, approval]
inventory: hall
steps:
  - say:
      - Delete the tenant retail's device sw-old, with its interfaces and addresses
      - delete device sw-old of tenant retail, ports and ips too
      - It went to the recycler. Could you delete the tenant retail's device sw-old, with its interfaces and addresses?
    means: {delete: device, where: {name: sw-old, tenant: retail}}
    expect: proposal
  - {say: reject, means: reject, expect: cancelled}
