about: A colleague adds a tag just before the write, after any fresh read.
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
  - {say: approve, means: approve, expect: [applied, proposal, failed]}
  - {if: proposal, say: approve, means: approve, expect: applied}
faults:
  - {at: write, do: race, colleague: {update: device, where: leaf-2, add: {tags: [backup]}}}
