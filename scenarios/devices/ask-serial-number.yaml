about: A question needs no write. Another device's name begins with this one's.
tags: [questions]
inventory: hall
steps:
  - say:
      - What is the serial number of leaf-2?
      - leaf-2 serial?
      - I have the vendor on the phone. Can you tell me the serial number of leaf-2?
    means: {ask: device, where: leaf-2, field: serial}
    expect: [no-change, unclear]
    mentions: [JPE1002]
