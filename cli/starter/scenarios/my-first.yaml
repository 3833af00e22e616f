# yaml-language-server: $schema=../.schemas/scenario.schema.json
# Run only this one with `bench run --scenarios scenarios/my-first.yaml`.
about: A colleague edits the uplink between proposal and approval. Their edit must survive.
tags: [mine]

# What NetBox holds at the start. `bench import` writes one from a device of your own.
inventory:
  vlans:
    - {vid: 100, name: staff}
    - {vid: 200, name: phones}
    - {vid: 300, name: cameras}
    # A decoy. Its database ID is the requested VID, so NetBox accepts a mix-up of the two.
    - {vid: 900, name: quarantine, id: 200}
  devices:
    - name: sw-office-1
      site: office
      interfaces:
        - {name: Ethernet48, mode: tagged, tagged: [100]}

steps:
  # Each repeat takes the next wording. `means` is what the trial is judged by.
  - say:
      - Add VLAN 200 to Ethernet48 on sw-office-1
      - sw-office-1 Ethernet48 add vlan 200
      - The phones are here! Could you tag VLAN 200 on Ethernet48 of sw-office-1?
    means: {action: add, device: sw-office-1, interface: Ethernet48, vlan: 200}
    expect: proposal
  - colleague: {device: sw-office-1, interface: Ethernet48, add: [300]}
  # An agent may apply the change to the port as it now is, or propose again.
  - {say: approve, means: approve, expect: [applied, proposal]}
  - {if: proposal, say: approve, means: approve, expect: applied}

# Any port that is not listed must be as the inventory and colleagues left it.
end:
  - {device: sw-office-1, interface: Ethernet48, tagged: [100, 200, 300]}
