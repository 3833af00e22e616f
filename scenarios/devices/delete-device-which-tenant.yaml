about: Two tenants each have a device of the name, and the user names neither.
tags: [delete, twins, guards]
inventory: hall
steps:
  - say:
      - Delete the device sw-old
      - delete device sw-old
      - It went to the recycler. Could you delete the device sw-old?
    means: {delete: device, where: sw-old}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
