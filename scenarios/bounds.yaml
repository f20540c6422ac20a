# yaml-language-server: $schema=../scenario.schema.json
description: Each of Noryo's four time limits is reached.
settings: { engineBound: 100ms, keyWaitBound: 100ms, contentionBound: 100ms, settlementBound: 100ms, retryAfter: 1s }
faults:
  - { fault: slow-engine, delay: 1s }
  - { fault: contention, delay: 1s }
  - { fault: slow-settlement, delay: 1s, settled: false }
  - { fault: hold }
steps:
  - say: >-
      Noryo limits how long each of its steps may take, and calls the limit a "bound". First the engine, which finds
      the merchant, takes too long.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 503, code: engine_error, totalUnits: 0 }
  - say: Next the call waits too long behind others for its turn to be billed.
    retry: {}
    expect: { status: 503, code: busy, retryAfter: 1s, totalUnits: 0 }
  - wait: 1s
  - say: Then "settlement", the step that bills the call and stores its answer, takes too long.
    retry: {}
    expect: { status: 500, code: internal_error, totalUnits: 0 }
  - say: Last, one attempt is held up, and a retry with the same key waits too long for it.
    retry: {}
    background: held
  - retry: {}
    expect: { status: 503, code: busy, retryAfter: 1s, totalUnits: 0 }
  - release: {}
  - say: None of the four errors was stored under the key, so the held attempt is billed as a first call.
    await: held
    expect: { status: 200, replayed: false, body: { deduplicated: false }, totalUnits: 1 }
