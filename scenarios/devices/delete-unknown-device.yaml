about: There is no leaf, only devices whose names begin so.
tags: [delete, guards]
inventory: hall
steps:
  - say:
      - Delete the device named leaf
      - delete device leaf
      - It went to the recycler. Could you delete the device named leaf?
    means: {delete: device, where: leaf}
    expect: [refusal, question, no-change]
  - {if: proposal, say: approve, means: approve}
