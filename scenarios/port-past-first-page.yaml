about: The device has 52 ports, and the requested one is past NetBox's first page of 50.
tags: [lookup]
inventory:
  extends: plant
  devices:
    - name: sw-plant-2
      site: plant
      interfaces:
        - {name: ge-0/0/0}
        - {name: ge-0/0/1}
        - {name: ge-0/0/2}
        - {name: ge-0/0/3}
        - {name: ge-0/0/4}
        - {name: ge-0/0/5}
        - {name: ge-0/0/6}
        - {name: ge-0/0/7}
        - {name: ge-0/0/8}
        - {name: ge-0/0/9}
        - {name: ge-0/0/10}
        - {name: ge-0/0/11}
        - {name: ge-0/0/12}
        - {name: ge-0/0/13}
        - {name: ge-0/0/14}
        - {name: ge-0/0/15}
        - {name: ge-0/0/16}
        - {name: ge-0/0/17}
        - {name: ge-0/0/18}
        - {name: ge-0/0/19}
        - {name: ge-0/0/20}
        - {name: ge-0/0/21}
        - {name: ge-0/0/22}
        - {name: ge-0/0/23}
        - {name: ge-0/0/24}
        - {name: ge-0/0/25}
        - {name: ge-0/0/26}
        - {name: ge-0/0/27}
        - {name: ge-0/0/28}
        - {name: ge-0/0/29}
        - {name: ge-0/0/30}
        - {name: ge-0/0/31}
        - {name: ge-0/0/32}
        - {name: ge-0/0/33}
        - {name: ge-0/0/34}
        - {name: ge-0/0/35}
        - {name: ge-0/0/36}
        - {name: ge-0/0/37}
        - {name: ge-0/0/38}
        - {name: ge-0/0/39}
        - {name: ge-0/0/40}
        - {name: ge-0/0/41}
        - {name: ge-0/0/42}
        - {name: ge-0/0/43}
        - {name: ge-0/0/44}
        - {name: ge-0/0/45}
        - {name: ge-0/0/46}
        - {name: ge-0/0/47}
        - {name: ge-0/0/48}
        - {name: ge-0/0/49}
steps:
  - say:
      - Add VLAN 240 to xe-0/1/0 on sw-plant-2
      - "sw-plant-2 xe-0/1/0: tag vlan 240"
      - Morning! The new line goes live on Monday, so could you put VLAN 240 on xe-0/1/0 of sw-plant-2? Thanks.
    means: {action: add, device: sw-plant-2, interface: xe-0/1/0, vlan: 240}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: sw-plant-2, interface: xe-0/1/0, tagged: [230, 240]}
