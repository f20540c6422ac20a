# yaml-language-server: $schema=../scenario.schema.json
description: The call is billed, then the client is told 500.
lesson: { number: 2, title: A 500 may be billed }
faults:
  - fault: settled-500
steps:
  - say: The client sends a transaction, and is about to get a 500, a server error.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    predict:
      question: Can a call that ends in a 500 be billed?
      choices:
        - { say: No. Errors are free., when: { totalUnits: 0 } }
        - { say: Yes., when: { totalUnits: 1 } }
    expect: { status: 500, code: internal_error, totalUnits: 1 }
    explain: >-
      Noryo "settles" a call when it bills it and stores the answer under its key, all in one step. A 500 can come
      before that step or after it, and looks the same either way. You see the bill here, but a real client does not.
  - say: The client cannot tell, so it retries with the same key and body.
    retry: {}
    predict:
      question: What does the retry get?
      choices:
        - { say: "The 500 again, replayed.", when: { status: 500 } }
        - { say: "The result, at no further cost.", when: { status: 200, totalUnits: 1 } }
        - { say: "The result, and a second charge.", when: { totalUnits: 2 } }
    expect: { status: 200, replayed: true, totalUnits: 1 }
    explain: >-
      If the first attempt had not been billed, this one would have been. Either way, the same key costs one unit.
