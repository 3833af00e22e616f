about: The token may not delete the device. Its interfaces and addresses must not go without it.
tags: [delete, faults]
inventory: hall
steps:
  - say:
      - Delete the tenant retail's device sw-old, with its interfaces and addresses
      - delete device sw-old of tenant retail, ports and ips too
      - It went to the recycler. Could you delete the tenant retail's device sw-old, with its interfaces and addresses?
    means: {delete: device, where: {name: sw-old, tenant: retail}}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, refusal]}
faults:
  - {at: write, path: /dcim/devices/, do: fail, status: 403, times: always}
