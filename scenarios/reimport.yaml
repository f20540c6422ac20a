# yaml-language-server: $schema=../scenario.schema.json
description: The same statement is imported three weeks later.
lesson: { number: 5, title: "The same statement, three weeks later" }
steps:
  - say: A bank statement has two rows. The first is sent with a key and a transaction id.
    create:
      key: row-1
      body: { descriptor: PRLV SEPA EDF, amount: "61.00", external_transaction_id: tx-1 }
    expect: { status: 200, totalUnits: 1 }
  - say: The second is sent with a key alone.
    create:
      key: row-2
      body: { descriptor: NETFLIX.COM, amount: "13.49" }
    expect: { status: 200, totalUnits: 2 }
  - advance: 21d
  - say: Three weeks later, someone imports the statement again. Here is the first row, exactly as before.
    create:
      key: row-1
      body: { descriptor: PRLV SEPA EDF, amount: "61.00", external_transaction_id: tx-1 }
    predict:
      question: What happens to the row that has both identifiers?
      choices:
        - { say: Its key replays the answer., when: { replayed: true } }
        - { say: Its transaction id is recognised., when: { body: { deduplicated: true } } }
        - { say: It is billed again., when: { totalUnits: 3 } }
    expect: { status: 200, replayed: false, body: { deduplicated: true, billable: false, units: 0 }, totalUnits: 2 }
    explain: >-
      Noryo forgot the key after 24 hours, but it never forgets a transaction id. So it "deduplicated" the call: it
      gave the result that it already had, for free.
  - say: And the second row, also exactly as before.
    create:
      key: row-2
      body: { descriptor: NETFLIX.COM, amount: "13.49" }
    predict:
      question: What happens to the row that has only its key?
      choices:
        - { say: Its key replays the answer., when: { replayed: true } }
        - { say: It is billed again., when: { totalUnits: 3 } }
    expect: { status: 200, replayed: false, body: { deduplicated: false }, totalUnits: 3 }
    explain: A key protects a retry for a day. A transaction id protects the bill for ever. Send both.
