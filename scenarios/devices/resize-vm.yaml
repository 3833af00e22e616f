about: Two clusters each have a VM of the name.
tags: [vms, twins]
inventory: hall
steps:
  - say:
      - Set the memory of the VM db-1 in the cluster storage to 16384 MB
      - vm db-1 cluster storage memory 16384 MB
      - The database is swapping. Could you set the memory of the VM db-1 in the cluster storage to 16384 MB?
    means: {update: virtual_machine, where: {name: db-1, cluster: storage}, set: {memory: 16384}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
