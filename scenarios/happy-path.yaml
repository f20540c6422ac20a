# yaml-language-server: $schema=../scenario.schema.json
description: Nothing fails, and a key replays its answer.
lesson: { number: 1, title: A key replays }
steps:
  - say: Noryo bills one unit for each transaction that it resolves. Every call needs an identifier.
    create:
      body: { descriptor: SQ *BLUE BOTTLE 0421, amount: "4.50" }
    expect: { status: 400, code: identifier_required, totalUnits: 0 }
  - say: This one has both. The Idempotency-Key is k1, and the external_transaction_id is tx-1.
    create:
      key: k1
      body: { descriptor: SQ *BLUE BOTTLE 0421, amount: "4.50", external_transaction_id: tx-1 }
    expect: { status: 200, body: { merchant: { name: Blue Bottle Coffee }, units: 1 }, totalUnits: 1 }
  - say: The client sends the very same request again, with the same key.
    retry: {}
    predict:
      question: What happens?
      choices:
        - { say: It is billed again., when: { totalUnits: 2 } }
        - { say: It is refused as a duplicate., when: { status: 409 } }
        - { say: "The first answer comes back, for free.", when: { replayed: true, totalUnits: 1 } }
    expect: { status: 200, replayed: true, sameBody: true, totalUnits: 1 }
    explain: >-
      For 24 hours a key replays its memorised answer, byte for byte. The body still says "units": 1, so only the
      header Noryo-Idempotency-Replayed tells you that this attempt cost nothing.
