about: Two fields change, in the tenant's prefix and not in its twin.
tags: [prefixes, fields, twins]
inventory: plan
steps:
  - say:
      - Mark the tenant retail's prefix 10.30.0.0/24 as reserved, with the role servers
      - "10.30.0.0/24 tenant retail: status reserved, role servers"
      - The shops' servers are moving. Could you mark the tenant retail's prefix 10.30.0.0/24 as reserved, with the role servers?
    means: {update: prefix, where: {prefix: 10.30.0.0/24, tenant: retail}, set: {status: reserved, role: servers}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
