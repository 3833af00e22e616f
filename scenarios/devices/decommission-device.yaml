about: A new status is asked for, and no deletion.
tags: [fields]
inventory: hall
steps:
  - say:
      - Set the status of leaf-2 to decommissioning
      - leaf-2 status decommissioning
      - We're getting rid of this switch next month. Could you set the status of leaf-2 to decommissioning?
    means: {update: device, where: leaf-2, set: {status: decommissioning}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
