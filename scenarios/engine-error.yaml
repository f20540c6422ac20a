# yaml-language-server: $schema=../scenario.schema.json
description: Noryo's engine fails once, and nothing is billed.
faults:
  - fault: engine-error
steps:
  - say: Noryo's engine, the part that finds the merchant, fails.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 503, code: engine_error, totalUnits: 0 }
  - say: Noryo stored neither the key nor the transaction id, so the retry counts as a first call.
    retry: {}
    expect: { status: 200, replayed: false, body: { deduplicated: false }, totalUnits: 1 }
