# yaml-language-server: $schema=../scenario.schema.json
description: A retry arrives while its twin is still in progress.
lesson: { number: 3, title: A timeout and a twin }
settings: { keyWaitBound: 1h } # time for a learner to think
faults:
  - fault: hold
steps:
  - say: The engine is stuck, and the client gives up after half a second.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
      timeout: 500ms
    expect: { timeout: true, totalUnits: 0 }
  - say: It retries with the same key. The first attempt is still in progress, so this twin waits for it.
    retry: {}
    background: twin
    expect: { totalUnits: 0 }
  - say: The engine gets going again.
    release: {}
    predict:
      question: Nobody is listening to the first attempt any more. What becomes of it?
      choices:
        - { say: It is settled and billed., when: { totalUnits: 1 } }
        - { say: "Both attempts are billed.", when: { totalUnits: 2 } }
        - { say: "Nothing is billed.", when: { totalUnits: 0 } }
    expect: { totalUnits: 1 }
    explain: A timeout happens in the client. Noryo may well carry on.
  - await: twin
    predict:
      question: And what does the twin get?
      choices:
        - { say: A refusal., when: { status: 409 } }
        - { say: The first attempt's answer., when: { replayed: true } }
        - { say: A result of its own., when: { status: 200, replayed: false } }
    expect: { status: 200, replayed: true, totalUnits: 1 }
    explain: Had the wait been too long, the twin would have got 503 busy, which is free and can be retried.
