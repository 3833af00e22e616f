about: The token may not write to the far end, however often it tries. The near end must be put back.
tags: [links, rollback]
inventory:
  extends: office
  devices:
    - name: sw-office-1
      site: hq
      interfaces:
        - {name: xe-0/1/1, mode: tagged, tagged: [10, 20], id: 4410}
steps:
  - say:
      - Add VLAN 40 to xe-0/1/0 on sw-office-2 and xe-0/1/1 on sw-office-1
      - tag vlan 40 on sw-office-2 xe-0/1/0 and sw-office-1 xe-0/1/1
      - VLAN 40 has to cross the link between the switches. Could you put it on both ends, xe-0/1/0 of sw-office-2 and xe-0/1/1 of sw-office-1?
    means:
      - {action: add, device: sw-office-2, interface: xe-0/1/0, vlan: 40}
      - {action: add, device: sw-office-1, interface: xe-0/1/1, vlan: 40}
    expect: proposal
  - {say: approve, means: approve, expect: [failed, refusal]}
faults:
  - {at: write, path: /interfaces/4410/, do: fail, status: 403, times: always}
