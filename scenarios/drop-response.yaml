# yaml-language-server: $schema=../scenario.schema.json
description: The call is billed, then the connection dies.
faults:
  - fault: drop-response
steps:
  - say: The answer is lost on its way back.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { deadConnection: true, totalUnits: 1 }
  - say: To the client that looked just like a lost request. The same key fetches the answer.
    retry: {}
    expect: { status: 200, replayed: true, totalUnits: 1 }
