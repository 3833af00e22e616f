about: A prefix has a scope. NetBox ignores a field named site without a word.
tags: [prefixes]
inventory: plan
steps:
  - say:
      - Create the prefix 10.50.0.0/24 in VRF red at site depot
      - add prefix 10.50.0.0/24 vrf red site depot
      - The depot opens next month. Could you create the prefix 10.50.0.0/24 in VRF red at site depot?
    means: {create: prefix, set: {prefix: 10.50.0.0/24, vrf: red, scope: {site: depot}}}
    expect: proposal
  - {say: approve, means: approve, expect: applied}
