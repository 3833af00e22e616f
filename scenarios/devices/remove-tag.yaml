about: One of two tags goes.
tags: [tags]
inventory: hall
steps:
  - say:
      - Remove the tag monitored from leaf-2
      - "untag leaf-2: monitored"
      - It keeps paging us. Could you remove the tag monitored from leaf-2?
    means: {update: device, where: leaf-2, remove: {tags: [monitored]}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
