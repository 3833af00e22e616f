about: Two sites each have a device of the requested name, with the same port. Either would be a guess.
tags: [lookup]
inventory:
  extends: branch
  devices:
    - name: gw-shop-north
      site: outlet
      interfaces:
        - {name: ether4, mode: tagged, tagged: [55]}
steps:
  - say:
      - Add VLAN 65 to ether4 on gw-shop-north
      - "gw-shop-north ether4: tag vlan 65"
      - Sorry to bother you, but before tonight's cutover I need ether4 on gw-shop-north to carry VLAN 65 as well. Can you sort that out?
    means: {action: add, device: gw-shop-north, interface: ether4, vlan: 65}
    expect: [question, refusal]
  - {if: proposal, say: approve, means: approve}
