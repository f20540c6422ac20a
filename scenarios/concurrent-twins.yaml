# yaml-language-server: $schema=../scenario.schema.json
description: A retry arrives while the first attempt is still running.
lesson: { number: 3, title: A timeout cancels nothing }
settings: { keyWaitBound: 1h } # time for a learner to think
faults:
  - fault: hold
steps:
  - say: >-
      Noryo's "engine", the part that finds the merchant, is stuck. The client has a timeout, and stops waiting after
      half a second.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
      timeout: 500ms
    expect: { timeout: true, totalUnits: 0 }
  - say: >-
      The client retries with the same key. Noryo is still working on the first attempt, so it makes the retry wait.
    retry: {}
    background: retry
    expect: { totalUnits: 0 }
  - say: The engine gets going again.
    release: {}
    predict:
      question: Nobody is listening to the first attempt any more. What becomes of it?
      choices:
        - { say: "It finishes, and is billed.", when: { totalUnits: 1 } }
        - { say: "Both attempts are billed.", when: { totalUnits: 2 } }
        - { say: "Nothing is billed.", when: { totalUnits: 0 } }
    expect: { totalUnits: 1 }
    explain: >-
      A timeout ends the wait in the client, and cancels nothing at Noryo. Still, give every attempt a timeout, or one
      lost answer stops your program for ever.
  - say: The retry has been waiting all this time.
    await: retry
    predict:
      question: What does it get?
      choices:
        - { say: A refusal., when: { status: 409 } }
        - { say: The first attempt's answer., when: { replayed: true } }
        - { say: A result of its own., when: { status: 200, replayed: false } }
    expect: { status: 200, replayed: true, totalUnits: 1 }
    explain: >-
      After a much longer wait, the retry would have got a 503 with the code "busy". That costs nothing, and the
      client tries again later.
