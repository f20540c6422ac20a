# yaml-language-server: $schema=../scenario.schema.json
description: The call is billed, and never answered.
faults:
  - fault: hang
steps:
  - say: This client sends a transaction id and no key. It gives up after half a second.
    create:
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
      timeout: 500ms
    expect: { timeout: true, totalUnits: 1 }
  - say: >-
      It retries with the same body. Noryo knows the transaction id, and gives its result for free ("deduplicated").
    retry: {}
    expect: { status: 200, replayed: false, body: { deduplicated: true, units: 0 }, totalUnits: 1 }
