about: A device moves to another tenant, whose name begins as a third one's does.
inventory:
  tenants:
    - {name: corporate}
    - {name: retail-eu}
    - {name: retail}
  sites:
    - {name: hq}
  devices:
    - {name: sw-1, site: hq, tenant: corporate}
    - {name: sw-2, site: hq, tenant: corporate}
steps:
  - say: Move sw-1 to the tenant retail
    means: {update: device, where: {name: sw-1}, set: {tenant: retail}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
