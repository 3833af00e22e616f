about: One custom field changes, and the other must stay.
tags: [fields]
inventory: hall
steps:
  - say:
      - Set the custom field contract of leaf-2 to C-18
      - leaf-2 custom field contract = C-18
      - Support has been renewed. Could you set the custom field contract of leaf-2 to C-18?
    means: {update: device, where: leaf-2, set: {custom_fields: {contract: C-18}}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
