# yaml-language-server: $schema=../scenario.schema.json
description: The same statement is imported three weeks later.
lesson: { number: 5, title: "The same statement, three weeks later" }
steps:
  - say: A statement has two rows. The first is sent with both identifiers, and the second with a key alone.
    create:
      key: row-1
      body: { descriptor: PRLV SEPA EDF, amount: "61.00", external_transaction_id: tx-1 }
    expect: { status: 200, totalUnits: 1 }
  - create:
      key: row-2
      body: { descriptor: NETFLIX.COM, amount: "13.49" }
    expect: { status: 200, totalUnits: 2 }
  - advance: 21d
  - say: Someone imports the statement again. Here is the first row, exactly as before.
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
    explain: The key expired after 24 hours. A transaction id never does.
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
    explain: A key covers a retry, and a transaction id covers the bill. Send both.
