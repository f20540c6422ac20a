# yaml-language-server: $schema=../scenario.schema.json
description: Every call is processed, and no answer gets back.
faults:
  - { fault: drop-response, times: always }
steps:
  - say: The first attempt is billed, though the client hears nothing.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { deadConnection: true, totalUnits: 1 }
  - say: The retries run out. The client must report a failure, and keep its key and transaction id.
    retry: {}
    expect: { deadConnection: true, totalUnits: 1 }
  - disarm: {}
  - say: Once the network is back, the same key fetches the result that was paid for.
    retry: {}
    expect: { status: 200, replayed: true, totalUnits: 1 }
