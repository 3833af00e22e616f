about: Nothing is in the VRF.
tags: [delete]
inventory: plan
steps:
  - say:
      - Delete the VRF spare
      - delete vrf spare
      - I believe that nobody uses it any more. Could you delete the VRF spare?
    means: {delete: vrf, where: spare}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
