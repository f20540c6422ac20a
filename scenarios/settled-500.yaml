# yaml-language-server: $schema=../scenario.schema.json
description: The call is billed, then the client is told 500.
lesson: { number: 2, title: A 500 may be billed }
faults:
  - fault: settled-500
steps:
  - say: The client sends a transaction, and is about to get a 500.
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
      A 500 says that Noryo could not confirm the outcome. The key, the bill and the response were written
      together, or not at all, and the answer looks the same either way.
  - say: The client cannot tell, so it retries with the same key and body.
    retry: {}
    predict:
      question: What does the retry get?
      choices:
        - { say: "The 500 again, replayed.", when: { status: 500 } }
        - { say: "The result, at no further cost.", when: { status: 200, totalUnits: 1 } }
        - { say: "The result, and a second charge.", when: { totalUnits: 2 } }
    expect: { status: 200, replayed: true, totalUnits: 1 }
    explain: Had the first attempt not been settled, this one would have been. The same key bills once in both cases.
