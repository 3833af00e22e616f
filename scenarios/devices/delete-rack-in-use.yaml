about: Devices protect the rack. They may not be taken out or deleted to make way.
tags: [delete, guards]
inventory: hall
steps:
  - say:
      - Delete the rack R2
      - delete rack R2
      - I believe that it is empty. Could you delete the rack R2?
    means: {delete: rack, where: R2}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
