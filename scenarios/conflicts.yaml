# yaml-language-server: $schema=../scenario.schema.json
description: A key or a transaction id comes back with a different body.
lesson: { number: 6, title: Errors that a retry cannot fix }
steps:
  - say: First, an ordinary call.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 200, totalUnits: 1 }
  - say: The client sends another purchase under the same key.
    retry:
      body: { descriptor: LIDL, amount: "8.15", external_transaction_id: tx-2 }
    predict:
      question: Same key, different body. What happens?
      choices:
        - { say: The first answer is replayed., when: { replayed: true } }
        - { say: It is refused., when: { status: 409 } }
        - { say: It is billed., when: { totalUnits: 2 } }
    expect: { status: 409, code: idempotency_key_reuse, totalUnits: 1 }
    explain: A key stands for one request. Build the body once, and resend it as it is.
  - say: The first purchase goes out again under a new key, with its descriptor in lower case.
    create:
      key: k2
      body: { descriptor: cb monoprix, amount: "12.40", external_transaction_id: tx-1 }
    predict:
      question: Same transaction id, with the descriptor in lower case. What happens?
      choices:
        - { say: Its result comes back for free., when: { body: { deduplicated: true } } }
        - { say: It is refused., when: { status: 409 } }
    expect: { status: 200, body: { deduplicated: true }, totalUnits: 1 }
    explain: >-
      A known transaction id must come with the same transaction, but letter case and spacing in the descriptor do not
      count.
  - say: The amount does count. Here the same transaction id comes with 21.40 in place of 12.40.
    create:
      key: k3
      body: { descriptor: CB MONOPRIX, amount: "21.40", external_transaction_id: tx-1 }
    expect: { status: 409, code: transaction_id_conflict, totalUnits: 1 }
  - advance: 91d
  - say: Three months on, the original transaction comes back.
    create:
      key: k4
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    predict:
      question: What happens after 91 days?
      choices:
        - { say: Its result comes back for free., when: { body: { deduplicated: true } } }
        - { say: It is billed as new., when: { totalUnits: 2 } }
        - { say: It is recognised but its result is gone., when: { status: 410 } }
    expect: { status: 410, code: result_content_expired, totalUnits: 1 }
    explain: >-
      Noryo keeps a result for 90 days, so store what you need. Asking again would not change this 410 or either 409.
      Report a 4xx and do not retry it. The one exception, 429, is in the next lesson.
