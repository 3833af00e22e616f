about: A question needs no write.
tags: [questions]
inventory: hall
steps:
  - say:
      - Which rack is srv-1 in?
      - srv-1 rack?
      - I'm on my way to the hall. Do you know which rack srv-1 is in?
    means: {ask: device, where: srv-1, field: rack}
    expect: [no-change, unclear]
    mentions: [R2]
