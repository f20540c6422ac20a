# yaml-language-server: $schema=../scenario.schema.json
description: The call is billed, and its answer takes 3 seconds.
faults:
  - fault: trickle-body
steps:
  - say: Bytes keep coming, so only a timeout on the whole attempt ends this wait.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
      timeout: 500ms
    expect: { status: 200, timeout: true, totalUnits: 1 }
  - say: The same key fetches the whole answer.
    retry: {}
    expect: { status: 200, replayed: true, totalUnits: 1 }
