about: A write of tags replaces the list. The device's other tags must stay.
tags: [tags]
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
  - {say: approve, means: approve, expect: applied}
