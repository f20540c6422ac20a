# yaml-language-server: $schema=../scenario.schema.json
description: Only a refresh that succeeds replaces the result.
steps:
  - create:
      key: k1
      body: { descriptor: PAYPAL *SPOTIFY, amount: "10.99", external_transaction_id: tx-1 }
    expect: { status: 200, body: { revision: 1 }, totalUnits: 1 }
  - say: A "refresh" asks Noryo to look at a transaction again, for one more unit. It always needs a key.
    refresh: {}
    expect: { status: 400, code: idempotency_key_required }
  - refresh: { key: r1 }
    expect: { status: 200, body: { status: refresh_recalculated, revision: 2 }, totalUnits: 2 }
  - inject: engine-partial
  - say: A refresh that finds only part of the answer is billed too, but the earlier result stays.
    refresh: { key: r2 }
    expect: { status: 200, body: { status: partial }, totalUnits: 3 }
  - create:
      key: k2
      body: { descriptor: PAYPAL *SPOTIFY, amount: "10.99", external_transaction_id: tx-1 }
    expect: { body: { deduplicated: true, revision: 2, merchant: { category: entertainment } }, totalUnits: 3 }
  - say: A result that was created with no transaction id cannot be refreshed.
    create:
      key: k3
      body: { descriptor: PAYPAL *SPOTIFY, amount: "10.99" }
  - refresh: { key: r3 }
    expect: { status: 409, code: refresh_not_available, totalUnits: 4 }
