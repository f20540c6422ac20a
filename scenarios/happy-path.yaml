# yaml-language-server: $schema=../scenario.schema.json
description: Nothing fails, and a repeated call costs nothing.
lesson: { number: 1, title: Sending the same call twice }
steps:
  - say: >-
      You send Noryo a transaction from a bank statement, and it tells you which merchant that was. The transaction's
      text is its "descriptor". Each result costs one "unit", which is what Noryo's invoice counts. Here is a first
      try.
    create:
      body: { descriptor: SQ *BLUE BOTTLE 0421, amount: "4.50" }
    expect: { status: 400, code: identifier_required, totalUnits: 0 }
    explain: Noryo refuses a call that it could not recognise a second time. It needs at least one of two identifiers.
  - say: >-
      The Idempotency-Key header names this call: you make it up, and send the same one if you retry. The
      external_transaction_id is your own id for the transaction, such as its row in your database. We call them the
      key and the transaction id.
    create:
      key: k1
      body: { descriptor: SQ *BLUE BOTTLE 0421, amount: "4.50", external_transaction_id: tx-1 }
    expect: { status: 200, body: { merchant: { name: Blue Bottle Coffee }, units: 1 }, totalUnits: 1 }
    explain: That is the merchant, for one unit. The … stands for fields that the lessons leave out.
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
      This is a "replay": for 24 hours Noryo keeps the answer under its key, and sends it again unchanged. The body
      still says "units":1, so only the header Noryo-Idempotency-Replayed tells you that this attempt cost nothing.
