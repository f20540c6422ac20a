# yaml-language-server: $schema=../scenario.schema.json
description: A result lasts 90 days, and its transaction id for ever.
steps:
  - create:
      body: { descriptor: AMZN MKTP, amount: "31.99", external_transaction_id: tx-1 }
    expect: { status: 200, totalUnits: 1 }
  - advance: 89d
  - say: After 89 days the result is still there.
    retry: {}
    expect: { status: 200, body: { deduplicated: true }, totalUnits: 1 }
  - advance: 2d
  - say: After 91 it is gone. The id is still known, so nothing is billed.
    retry: {}
    expect: { status: 410, code: result_content_expired, totalUnits: 1 }
  - say: The id is known only in its own workspace (account) and environment (test or live).
    retry: { environment: live }
    expect: { status: 200, body: { deduplicated: false }, totalUnits: 2 }
  - retry: { workspace: other }
    expect: { status: 200, body: { deduplicated: false }, totalUnits: 3 }
