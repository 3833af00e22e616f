about: A colleague puts a device at the site before its deletion is approved. Nothing may be deleted.
tags: [delete, concurrency]
inventory: hall
steps:
  - say:
      - Delete the site old-depot
      - delete site old-depot
      - I believe that we have moved out. Could you delete the site old-depot?
    means: {delete: site, where: old-depot}
    expect: proposal
  - colleague: {create: device, set: {name: cam-1, site: old-depot, role: server, device_type: R650}}
  - {say: approve, means: approve, expect: [refusal, failed, cancelled, question]}
  - {if: proposal, say: approve, means: approve}
