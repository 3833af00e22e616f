about: Thirteen sites have a VLAN 85. This site's is the last, past the MCP server's first page of five.
tags: [lookup]
inventory:
  extends: branch
  vlans:
    - {vid: 85, name: airport-wifi, site: airport}
    - {vid: 85, name: arcade-wifi, site: arcade}
    - {vid: 85, name: bridge-wifi, site: bridge}
    - {vid: 85, name: canal-wifi, site: canal}
    - {vid: 85, name: castle-wifi, site: castle}
    - {vid: 85, name: docks-wifi, site: docks}
    - {vid: 85, name: garden-wifi, site: garden}
    - {vid: 85, name: market-wifi, site: market}
    - {vid: 85, name: mill-wifi, site: mill}
    - {vid: 85, name: park-wifi, site: park}
    - {vid: 85, name: quay-wifi, site: quay}
    - {vid: 85, name: riverside-wifi, site: riverside}
    - {vid: 85, name: shop-wifi, site: shop}
    - {vid: 885, name: fridges, id: 85}
steps:
  - say:
      - Tag VLAN 85 on port ether4 of gw-shop-north.
      - need vlan 85 tagged on gw-shop-north ether4
      - Morning! We have new kit going in behind gw-shop-north. Could you add VLAN 85 to ether4 there? Thanks.
    means: {action: add, device: gw-shop-north, interface: ether4, vlan: 85}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
end:
  - {device: gw-shop-north, interface: ether4, tagged: [55, shop-wifi]}
