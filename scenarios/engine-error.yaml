# yaml-language-server: $schema=../scenario.schema.json
description: The engine fails once, and nothing is billed.
faults:
  - fault: engine-error
steps:
  - say: The engine fails.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 503, code: engine_error, totalUnits: 0 }
  - say: The key was not memorised and the id was not claimed, so the retry is a first call.
    retry: {}
    expect: { status: 200, replayed: false, body: { deduplicated: false }, totalUnits: 1 }
