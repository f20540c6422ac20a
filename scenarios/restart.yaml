# yaml-language-server: $schema=../scenario.schema.json
description: The client restarts, and has lost its key.
lesson: { number: 8, title: When your own program crashes }
faults:
  - { fault: drop-response }
  - { fault: drop-response, skip: 1 }
steps:
  - say: >-
      This client makes a random key, keeps it for every retry, and sends no transaction id. It sends a call, and
      crashes before it can read the answer.
    create:
      key: random-1
      body: { descriptor: CB MONOPRIX, amount: "12.40" }
    expect: { deadConnection: true, totalUnits: 1 }
  - say: It starts again, and finds that the row has no result. The key was only in memory, so it makes a new one.
    retry: { key: random-2 }
    predict:
      question: What does the row cost in all?
      choices:
        - { say: One unit., when: { totalUnits: 1 } }
        - { say: Two units., when: { totalUnits: 2 } }
    expect: { status: 200, replayed: false, totalUnits: 2 }
    explain: The retry loop was right, and the row was still billed twice. A deploy in mid-call does the same.
  - say: Now the client also sends the row's id from its database. It crashes again, on the next row.
    create:
      key: random-3
      body: { descriptor: NETFLIX.COM, amount: "13.49", external_transaction_id: row-2 }
    expect: { deadConnection: true, totalUnits: 3 }
  - say: It starts again, with a new key and the same row id.
    retry: { key: random-4 }
    predict:
      question: What happens?
      choices:
        - { say: It is billed again., when: { totalUnits: 4 } }
        - { say: It is refused as a duplicate., when: { status: 409 } }
        - { say: Its result comes back for free., when: { status: 200, totalUnits: 3 } }
    expect: { status: 200, body: { deduplicated: true }, totalUnits: 3 }
    explain: >-
      Take the transaction id from data that survives a crash. An id made up just before the call is lost with the key.
