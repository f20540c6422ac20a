# yaml-language-server: $schema=../scenario.schema.json
description: The call is billed, and half of its answer arrives.
faults:
  - fault: cut-body
steps:
  - say: The status is 200, but the body stops halfway.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 200, deadConnection: true, totalUnits: 1 }
  - say: A 200 is not a result until its whole body has been read. The retry gets all of it.
    retry: {}
    expect: { status: 200, replayed: true, totalUnits: 1 }
