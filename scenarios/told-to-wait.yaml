# yaml-language-server: $schema=../scenario.schema.json
description: A 503 and then a 429 say how long to wait.
lesson: { number: 7, title: When Noryo asks you to wait }
faults:
  - { fault: contention, retryAfter: 2s }
  - { fault: rate-limit, retryAfter: 1s, retryAfterAs: date }
steps:
  - say: 'Noryo is busy. It is about to answer 503, with the header "Retry-After: 2".'
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
    predict:
      question: What does that header ask for?
      choices:
        - { say: A wait of 2 milliseconds., when: { retryAfter: 2ms } }
        - { say: A wait of 2 seconds., when: { retryAfter: 2s } }
        - { say: A wait of 2 minutes., when: { retryAfter: 2m } }
    expect: { status: 503, code: busy, retryAfter: 2s, totalUnits: 0 }
    explain: >-
      Many sleep functions take milliseconds, so convert it. Wait at least that long, even if your own pause between
      attempts is shorter.
  - say: The client waits for 2 seconds…
    wait: 2s
  - say: >-
      The retry is about to get a 429, which means "too many requests". Noryo's pages on identifiers and timeouts do
      not mention 429, so this simulator assumes that it works as usual in HTTP.
    retry: {}
    expect: { status: 429, code: rate_limited, totalUnits: 0 }
    explain: A 429 is the one 4xx to retry. HTTP also allows a date in Retry-After, as here. Wait until then.
  - say: The client waits until that time…
    wait: 2s
  - say: It tries a third time, still with the same key.
    retry: {}
    predict:
      question: What does it get?
      choices:
        - { say: "The 503 again, replayed.", when: { status: 503 } }
        - { say: "The result, for one unit in all.", when: { status: 200, totalUnits: 1 } }
        - { say: "The result, for three units in all.", when: { totalUnits: 3 } }
    expect: { status: 200, replayed: false, totalUnits: 1 }
    explain: Being told to wait costs nothing, and is not stored under the key. Wait, then send the same request.
