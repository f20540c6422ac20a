# yaml-language-server: $schema=../scenario.schema.json
description: The call is billed, and a proxy answers 502 in HTML.
faults:
  - fault: gateway-error
steps:
  - say: A proxy answers in place of Noryo, with no JSON and no request id.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 502, totalUnits: 1 }
  - say: Noryo had already billed the call, so the same key gets its stored answer for free.
    retry: {}
    expect: { status: 200, replayed: true, totalUnits: 1 }
