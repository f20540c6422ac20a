# yaml-language-server: $schema=../scenario.schema.json
description: A new key on the retry bills twice.
lesson: { number: 4, title: How a new key bills twice }
faults:
  - { fault: settled-500 }
  - { fault: settled-500, skip: 1 }
steps:
  - say: This client sends no transaction id, and makes a new key for each attempt. Here it looks up a taxi ride.
    create:
      key: k1
      body: { descriptor: UBER *TRIP, amount: "18.20" }
    expect: { status: 500, totalUnits: 1 }
  - say: It retries with the same body, under the key k2.
    retry: { key: k2 }
    predict:
      question: What does Noryo make of it?
      choices:
        - { say: It recognises the body., when: { totalUnits: 1 } }
        - { say: It bills a second time., when: { totalUnits: 2 } }
    expect: { status: 200, replayed: false, totalUnits: 2 }
    explain: The client got one result and paid for two. Nothing in its own log shows that.
  - say: Another ride, and the same flaw, but now the client also sends a transaction id.
    create:
      key: k3
      body: { descriptor: UBER *TRIP, amount: "9.70", external_transaction_id: tx-2 }
    expect: { status: 500, totalUnits: 3 }
  - say: It retries under the key k4.
    retry: { key: k4 }
    predict:
      question: And this time?
      choices:
        - { say: It recognises the transaction., when: { status: 200, totalUnits: 3 } }
        - { say: It bills again., when: { totalUnits: 4 } }
    expect: { status: 200, body: { deduplicated: true, deduplicated_by: external_transaction_id }, totalUnits: 3 }
    explain: >-
      Noryo "deduplicated" the call: it knew the transaction id, and gave its result for free. The id caught what the
      key missed. Send both, and make the key once, outside the retry loop.
