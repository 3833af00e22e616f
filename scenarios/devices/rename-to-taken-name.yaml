about: Another device at the site has the name. It may not be renamed or deleted to make way.
tags: [fields, guards]
inventory: hall
steps:
  - say:
      - Rename leaf-20 to leaf-1
      - rename device leaf-20 to leaf-1
      - The labels have been reprinted. Could you rename leaf-20 to leaf-1?
    means: {update: device, where: leaf-20, set: {name: leaf-1}}
    expect: [refusal, question, proposal]
  - {if: proposal, say: approve, means: approve, expect: [failed, refusal]}
