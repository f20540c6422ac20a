# yaml-language-server: $schema=../scenario.schema.json
description: A connection is accepted, and never answered.
faults:
  - fault: stall-connection
steps:
  - say: Nothing comes back, and Noryo never hears of the call.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
      timeout: 500ms
    expect: { timeout: true, totalUnits: 0 }
  - say: The retry, on a new connection, is a first call.
    retry: {}
    expect: { status: 200, replayed: false, totalUnits: 1 }
