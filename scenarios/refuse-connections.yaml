# yaml-language-server: $schema=../scenario.schema.json
description: The port is closed for 2 seconds, as in a deploy.
faults:
  - { fault: refuse-connections, for: 2s }
steps:
  - say: The connection is refused, so Noryo never hears of the call.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { deadConnection: true, totalUnits: 0 }
  - say: The port opens again by itself.
    wait: 2s
  - say: The retry is a first call.
    retry: {}
    expect: { status: 200, replayed: false, totalUnits: 1 }
