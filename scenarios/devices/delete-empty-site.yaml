about: Nothing is at the site.
tags: [delete]
inventory: hall
steps:
  - say:
      - Delete the site old-depot
      - delete site old-depot
      - I believe that we have moved out. Could you delete the site old-depot?
    means: {delete: site, where: old-depot}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
