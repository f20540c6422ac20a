# yaml-language-server: $schema=../scenario.schema.json
description: The engine takes 3 seconds.
faults:
  - fault: slow-engine
steps:
  - say: This client sends a key alone, and gives up while the engine is still at work.
    create:
      key: k1
      body: { descriptor: CB MONOPRIX, amount: "12.40" }
      timeout: 500ms
    expect: { timeout: true }
  - say: Leaving cancelled nothing. The retry waits for the first attempt, and gets its answer.
    retry: {}
    expect: { status: 200, replayed: true, totalUnits: 1 }
