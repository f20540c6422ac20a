# yaml-language-server: $schema=../scenario.schema.json
description: The connection dies before anything is processed.
faults:
  - fault: drop-request
steps:
  - say: The request is lost on its way.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { deadConnection: true, totalUnits: 0 }
  - say: The client cannot know that. It retries with the same key, and is billed once.
    retry: {}
    expect: { status: 200, replayed: false, body: { deduplicated: false }, totalUnits: 1 }
