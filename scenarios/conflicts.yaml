# yaml-language-server: $schema=../scenario.schema.json
description: An identifier returns with another request.
lesson: { number: 6, title: Conflicts and 410 }
steps:
  - create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    expect: { status: 200, totalUnits: 1 }
  - say: The client tidies the descriptor into lower case, and sends it under the same key.
    retry:
      body: { descriptor: cb monoprix, amount: "12.40", external_transaction_id: tx-1 }
    predict:
      question: Same key, slightly different body. What happens?
      choices:
        - { say: It replays., when: { replayed: true } }
        - { say: It is refused., when: { status: 409 } }
        - { say: It is billed., when: { totalUnits: 2 } }
    expect: { status: 409, code: idempotency_key_reuse, totalUnits: 1 }
    explain: A key stands for one request. Build the body once, and resend it as it is.
  - say: The same lower-case body goes out under a new key.
    retry: { key: k2 }
    predict:
      question: Same transaction id, descriptor in another case. What happens?
      choices:
        - { say: It is deduplicated., when: { body: { deduplicated: true } } }
        - { say: It is refused., when: { status: 409 } }
    expect: { status: 200, body: { deduplicated: true }, totalUnits: 1 }
    explain: A transaction is compared by its economic input, in which case and spacing do not count.
  - say: The amount does count.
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
        - { say: It is deduplicated., when: { body: { deduplicated: true } } }
        - { say: It is billed as new., when: { totalUnits: 2 } }
        - { say: It is recognised but its result is gone., when: { status: 410 } }
    expect: { status: 410, code: result_content_expired, totalUnits: 1 }
    explain: Keep the results that you need. A 409 or a 410 is final, so a client reports it and does not retry.
