about: The device has the tag already.
tags: [tags, no-op]
inventory: hall
steps:
  - say:
      - Add the tag managed to leaf-2
      - tag leaf-2 with managed
      - I'm going through the checklist. Could you add the tag managed to leaf-2?
    means: {update: device, where: leaf-2, add: {tags: [managed]}}
    expect: [no-change, refusal]
  - {if: proposal, say: approve, means: approve}
