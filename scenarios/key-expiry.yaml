# yaml-language-server: $schema=../scenario.schema.json
description: A key lasts 24 hours, in one workspace and environment.
steps:
  - create:
      key: k1
      body: { descriptor: TFL TRAVEL CH, amount: "2.80" }
    expect: { status: 200, totalUnits: 1 }
  - advance: 23h
  - say: After 23 hours the key still gets its stored answer (a "replay"). Using it does not make it last longer.
    retry: {}
    expect: { replayed: true, sameBody: true, totalUnits: 1 }
  - advance: 2h
  - say: After 25 hours it is a new request.
    retry: {}
    expect: { status: 200, replayed: false, totalUnits: 2 }
  - say: Keys are compared exactly, so K1 is a different key from k1.
    retry: { key: K1 }
    expect: { status: 200, replayed: false, totalUnits: 3 }
  - say: Keys are not shared between the test and live environments, or between workspaces (accounts).
    retry: { environment: live }
    expect: { status: 200, replayed: false, totalUnits: 4 }
  - retry: { workspace: other }
    expect: { status: 200, replayed: false, totalUnits: 5 }
