# yaml-language-server: $schema=../scenario.schema.json
description: The call is over a quota, and must wait 3 seconds.
faults:
  - { fault: rate-limit, retryAfter: 3s }
steps:
  - say: The call is turned away before anything is processed.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 429, code: rate_limited, retryAfter: 3s, totalUnits: 0 }
  - say: A 429 is the one 4xx to retry, after as many seconds as the Retry-After header says.
    wait: 3s
  - say: Nothing was stored under the key, so the retry counts as a first call.
    retry: {}
    expect: { status: 200, replayed: false, totalUnits: 1 }
