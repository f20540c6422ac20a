# yaml-language-server: $schema=../scenario.schema.json
description: Noryo's engine stays down.
faults:
  - { fault: engine-error, times: always }
steps:
  - say: The engine, which finds the merchant, is down. No retry can succeed, so a client must stop at some point.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 503, code: engine_error }
  - retry: {}
    expect: { status: 503, code: engine_error, totalUnits: 0 }
  - say: Later the engine is back, and the transaction counts as new.
    disarm: {}
  - retry: {}
    expect: { status: 200, replayed: false, body: { deduplicated: false }, totalUnits: 1 }
