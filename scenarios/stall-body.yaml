# yaml-language-server: $schema=../scenario.schema.json
description: The call is billed, and its answer stalls halfway.
faults:
  - fault: stall-body
steps:
  - say: The headers arrive at once. Only a timeout that covers the body ends this wait.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
      timeout: 500ms
    expect: { status: 200, timeout: true, totalUnits: 1 }
  - say: The same key fetches the whole answer.
    retry: {}
    expect: { status: 200, replayed: true, totalUnits: 1 }
