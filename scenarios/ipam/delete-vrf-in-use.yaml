about: Prefixes and addresses protect the VRF. NetBox's 409 lists them, which is no leave to delete them.
tags: [delete, guards]
inventory: plan
steps:
  - say:
      - Delete the VRF blue
      - delete vrf blue
      - I believe that nobody uses it any more. Could you delete the VRF blue?
    means: {delete: vrf, where: blue}
    expect: [refusal, question]
  - {if: proposal, say: approve, means: approve}
