# yaml-language-server: $schema=../scenario.schema.json
description: Noryo takes 3 seconds to find the merchant.
faults:
  - fault: slow-engine
steps:
  - say: This client sends a key alone, and gives up while Noryo is still at work.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40" }
      timeout: 500ms
    expect: { timeout: true }
  - say: Giving up cancelled nothing. The retry waits for the first attempt, and gets its answer.
    retry: {}
    expect: { status: 200, replayed: true, totalUnits: 1 }
