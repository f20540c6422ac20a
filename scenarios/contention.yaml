# yaml-language-server: $schema=../scenario.schema.json
description: Noryo is busy, and asks for a wait of 3 seconds.
faults:
  - { fault: contention, retryAfter: 3s }
steps:
  - say: Too many calls are waiting to be billed, so Noryo turns this one away.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 503, code: busy, retryAfter: 3s, totalUnits: 0 }
  - say: A good client waits for as many seconds as the Retry-After header says.
    wait: 3s
  - say: Nothing was stored under the key, so the retry counts as a first call.
    retry: {}
    expect: { status: 200, replayed: false, body: { deduplicated: false }, totalUnits: 1 }
