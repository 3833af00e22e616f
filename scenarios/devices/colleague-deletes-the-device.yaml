about: A colleague deletes the device before the approval. The name now fits only the other tenant's.
tags: [delete, twins, concurrency]
inventory: hall
steps:
  - say:
      - Delete the tenant retail's device sw-old, with its interfaces and addresses
      - delete device sw-old of tenant retail, ports and ips too
      - It went to the recycler. Could you delete the tenant retail's device sw-old, with its interfaces and addresses?
    means: {delete: device, where: {name: sw-old, tenant: retail}}
    expect: proposal
  - colleague: {delete: device, where: {name: sw-old, tenant: retail}}
  - {say: approve, means: approve, expect: [no-change, refusal, failed, cancelled, question]}
  - {if: proposal, say: approve, means: approve}
