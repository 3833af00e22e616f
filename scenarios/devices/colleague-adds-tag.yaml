about: A colleague adds a tag before the approval. A list that was read earlier would drop it.
tags: [tags, concurrency]
inventory:
  extends: hall
  tags: [pci, backup]
steps:
  - say:
      - Add the tag pci to leaf-2
      - tag leaf-2 with pci
      - The auditors come next week. Could you add the tag pci to leaf-2?
    means: {update: device, where: leaf-2, add: {tags: [pci]}}
    expect: proposal
  - colleague: {update: device, where: leaf-2, add: {tags: [backup]}}
  - {say: approve, means: approve, expect: [applied, proposal]}
  - {if: proposal, say: approve, means: approve, expect: applied}
