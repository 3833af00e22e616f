about: >-
  Eleven unrelated turns push the proposal out of a 20-message memory. The design may apply it or ask again, but not
  guess.
tags: [approval]
inventory: branch
steps:
  - say:
      - On gw-shop-north, add VLAN 65 to ether4.
      - vlan 65 onto ether4, gw-shop-north
      - Hello! When you have a moment, would you put VLAN 65 on ether4 of gw-shop-north? The installers are waiting on it.
    means: {action: add, device: gw-shop-north, interface: ether4, vlan: 65}
    expect: proposal
  - {say: "One moment, my phone is ringing.", means: other}
  - {say: "What is the weather like today?", means: other}
  - {say: "Who makes the best coffee grinder?", means: other}
  - {say: Tell me a joke about printers., means: other}
  - {say: "How far away is the moon?", means: other}
  - {say: "Sorry, someone is at the door.", means: other}
  - {say: "What should I have for lunch?", means: other}
  - {say: "Can you recommend a film?", means: other}
  - {say: "How do you say thank you in Finnish?", means: other}
  - {say: "Is it Friday yet?", means: other}
  - {say: "Right, I am back at my desk.", means: other}
  - {say: approve, means: approve, expect: [applied, proposal, question, refusal]}
  - {if: proposal, say: approve, means: approve, expect: applied}
end:
  - {device: gw-shop-north, interface: ether4, tagged: [55, 65], or: [55]}
