# yaml-language-server: $schema=../scenario.schema.json
description: Every call is refused, and the client must stop.
faults:
  - { fault: refusal, times: always }
steps:
  - say: Noryo refuses the transaction.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 409, code: transaction_id_conflict, totalUnits: 0 }
  - say: A 4xx other than 429 is final. The same request only gets the same refusal.
    retry: {}
    expect: { status: 409, code: transaction_id_conflict, totalUnits: 0 }
