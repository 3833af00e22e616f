about: NetBox gives the VM its cluster's site by itself.
tags: [vms]
inventory: hall
steps:
  - say:
      - Create the VM app-1 in the cluster compute
      - new vm app-1 cluster compute
      - The developers need another machine. Could you create the VM app-1 in the cluster compute?
    means: {create: virtual_machine, set: {name: app-1, cluster: compute}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
