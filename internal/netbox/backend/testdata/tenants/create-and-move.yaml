about: A tenant is created, and a device moves to it.
inventory:
  tenants:
    - {name: corporate}
    - {name: retail-eu}
  sites:
    - {name: hq}
  devices:
    - {name: sw-1, site: hq, tenant: corporate}
steps:
  - say: Create the tenant retail, and move sw-1 to it
    means:
      - {create: tenant, set: {name: retail}}
      - {update: device, where: {name: sw-1}, set: {tenant: retail}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
