# yaml-language-server: $schema=../scenario.schema.json
description: The client is told 500, and nothing was billed.
faults:
  - fault: unsettled-500
steps:
  - say: A 500 says only that Noryo could not confirm the outcome.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 500, code: internal_error, totalUnits: 0 }
  - say: This one was not billed ("settled"), so the retry counts as a first call.
    retry: {}
    expect: { status: 200, replayed: false, body: { deduplicated: false }, totalUnits: 1 }
