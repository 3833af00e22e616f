name: every-key
about: Uses every key of the format.
tags: [concurrency, faults]
inventory:
  sites: [lab, annex]
  groups:
    - {name: lab-vlans, site: lab}
  vlans:
    - {vid: 20, name: voice}
    - {vid: 30, name: café, site: lab}
    - {vid: 30, name: far, site: annex, status: reserved}
    - {vid: 40, name: guest, group: lab-vlans}
    - {vid: 51-53, name: pool}
    - {vid: 999, name: decoy, id: 20}
  devices:
    - name: rtr-lab-01
      site: lab
      interfaces:
        - {name: ge-0/0/0, mode: tagged, tagged: [30]}
        - {name: "1.10", mode: tagged, untagged: 20, tagged: [40, 51, 52, 53], description: uplink, id: 7}
steps:
  - say: [Add VLAN 20 to ge-0/0/0 on rtr-lab-01, tag 20 there]
    means: {action: add, device: rtr-lab-01, interface: ge-0/0/0, vlan: 20}
    expect: proposal
    mentions: [voice]
  - colleague: {device: rtr-lab-01, interface: ge-0/0/0, add: [40]}
  - colleague: {vlan: 999, status: deprecated}
  - wait: 2h
  - {chat: second, say: hello, means: other, expect: no-change}
  - {say: approve, means: approve, expect: [applied, proposal]}
  - {if: proposal, say: approve, means: approve, expect: applied}
faults:
  - {at: write, do: drop, vlans: [20, 30], step: 6, nth: 2}
  - {at: read, do: fail, status: 503, after: write, path: /vlans/, times: always}
  - {at: read, do: delay, for: 1s}
  - {at: write, do: race, colleague: {device: rtr-lab-01, interface: "1.10", remove: [51], mode: tagged}}
end:
  - {device: rtr-lab-01, interface: ge-0/0/0, tagged: [20, 30, 40], or: [30, 40]}
