# yaml-language-server: $schema=../scenario.schema.json
description: Each of the four server-side bounds is reached.
settings: { engineBound: 100ms, keyWaitBound: 100ms, contentionBound: 100ms, settlementBound: 100ms, retryAfter: 1s }
faults:
  - { fault: slow-engine, delay: 1s }
  - { fault: contention, delay: 1s }
  - { fault: slow-settlement, delay: 1s, settled: false }
  - { fault: hold }
steps:
  - say: The engine passes its bound.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 503, code: engine_error, totalUnits: 0 }
  - say: Contention at settlement passes its bound.
    retry: {}
    expect: { status: 503, code: busy, retryAfter: 1s, totalUnits: 0 }
  - wait: 1s
  - say: Settlement passes its bound.
    retry: {}
    expect: { status: 500, code: internal_error, totalUnits: 0 }
  - say: An attempt is held with its key in progress, and its twin's wait passes its bound.
    retry: {}
    background: held
  - retry: {}
    expect: { status: 503, code: busy, retryAfter: 1s, totalUnits: 0 }
  - release: {}
  - say: None of the four was memorised, so the held attempt settles as a first request.
    await: held
    expect: { status: 200, replayed: false, body: { deduplicated: false }, totalUnits: 1 }
