# yaml-language-server: $schema=../scenario.schema.json
description: A mix of failures, each by chance.
faults:
  - { fault: slow-engine, delay: 20ms..400ms, probability: 30% }
  - { fault: engine-error, probability: 15% }
  - { fault: contention, retryAfter: 1s, probability: 10% }
  - { fault: ambiguous-500, probability: 15% }
  - { fault: drop-response, probability: 10% }
  - { fault: cut-body, probability: 5% }
steps:
  - say: Any of these attempts may fail, before or after it is billed. The same --seed gives the same failures.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40", external_transaction_id: tx-1 }
  - retry: {}
  - retry: {}
  - disarm: {}
  - say: Whatever happened, one key and one transaction id have cost one unit.
    retry: {}
    expect: { status: 200, totalUnits: 1 }
