import fc from 'fast-check';

// Few identifiers, so that they collide all the time.
export const ENVIRONMENTS = ['test', 'live'];
export const KEYS = ['key-1', 'KEY-1', 'k2', 'k3', 'k4'];
const TRANSACTION_IDS = ['tx-1', 'TX-1', 'tx-1 ', 'é☕'];

/** Bodies with the same `value` are the same JSON value, and those with the same `input` the same economic input. */
const BODIES = [
  { input: 'coffee', value: 1, members: '"descriptor":"SQ *BLUE BOTTLE","amount":"4.50"' },
  { input: 'coffee', value: 1, members: ' "amount" : "4.50",\n"descriptor":"SQ *BLUE BOTTL\\u0045"' },
  { input: 'coffee', value: 2, members: '"descriptor":" sq  *Blue Bottle","amount":4.5,"mcc":null' },
  { input: 'coffee', value: 3, members: '"descriptor":"SQ *BLUE BOTTLE","amount":"4.50","note":"x"' },
  { input: 'dearer coffee', value: 4, members: '"descriptor":"SQ *BLUE BOTTLE","amount":"4.51"' },
  { input: 'groceries', value: 5, members: '"descriptor":"CB MONOPRIX","amount":"4.50"' },
  { input: null, value: 6, members: '"amount":"4.50"' },
];

/** Each rule, and what it means to the model. Every bound is zero here, so any delay passes it at once. */
const BEFORE_SETTLEMENT = [
  { fault: 'engine-error', engine: 'error' },
  { fault: 'slow-engine', engine: 'error' },
  { fault: 'engine-partial', engine: 'partial' },
  { fault: 'engine-not-found', engine: 'not_found' },
];
const FROM_SETTLEMENT = [
  { fault: 'contention', settlement: 'busy' },
  { fault: 'contention', options: { delay: '1s' }, settlement: 'busy' },
  { fault: 'unsettled-500', settlement: 'unsettled' },
  { fault: 'settled-500', settlement: 'settled' },
  { fault: 'slow-settlement', options: { settled: false }, settlement: 'unsettled' },
  { fault: 'slow-settlement', options: { settled: true }, settlement: 'settled' },
  { fault: 'drop-response', delivery: 'broken' },
  { fault: 'cut-body', delivery: 'broken' },
  { fault: 'gateway-error', delivery: 'gateway' },
  { fault: 'gateway-error', options: { status: 200 }, delivery: 'gateway' },
];
const OUTSIDE_RACES = [
  { fault: 'drop-request', arrival: 'dropped', delivery: 'broken' },
  { fault: 'gateway-error', options: { status: 504, processed: false }, arrival: 'dropped', delivery: 'gateway' },
  { fault: 'rate-limit', arrival: 'limited' },
  { fault: 'trickle-body', options: { delay: '1ms' } },
  { fault: 'ambiguous-500', settlement: 'either' },
  { fault: 'slow-request', options: { delay: '1ms' } },
  { fault: 'slow-response', options: { delay: '1ms' } },
  { fault: 'hang', delivery: 'silent' },
  { fault: 'stall-body', delivery: 'silent' },
];

const weighted = (...choices) => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const among = (values) => fc.constantFrom(...values);
const mostly = (values, others) => weighted([5, among(values)], [1, among(others)]);
const troubleFrom = (troubles) => weighted([3, fc.constant({})], [2, among(troubles)]);
const record = (fields) => fc.record(fields, { noNullPrototype: true });

const environment = mostly(['test'], ['live']);
const key = mostly(KEYS, [undefined, undefined, undefined, 'not a key']);
const call = weighted(
  [
    3,
    record({
      route: fc.constant('create'),
      environment,
      key,
      transactionId: mostly(TRANSACTION_IDS, [undefined]),
      body: mostly(BODIES.slice(0, 4), BODIES.slice(4)),
    }),
  ],
  [1, record({ route: fc.constant('refresh'), environment, key, charge: fc.nat(7) })],
);

/** Around 24 hours and 90 days. The extra millisecond keeps sums off the very boundary, where real time would decide. */
const advanceMs = mostly([60, 12 * 60, 24 * 60 - 1, 24 * 60], [45 * 24 * 60, 90 * 24 * 60 - 1, 90 * 24 * 60]).map(
  (minutes) => minutes * 60_000 + 1,
);

/** What a rival has in common with the held attempt. */
const shared = fc.subarray(['route', 'environment', 'key', 'transactionId', 'body', 'charge']);
const race = { first: call, other: call, shared, advanceMs: weighted([3, fc.constant(0)], [1, advanceMs]) };
const anyTrouble = troubleFrom([...BEFORE_SETTLEMENT, ...FROM_SETTLEMENT, ...OUTSIDE_RACES]);

export const operation = weighted(
  [6, record({ type: fc.constant('call'), call, trouble: anyTrouble })],
  [5, record({ type: fc.constant('retry'), back: fc.nat(3), trouble: anyTrouble })],
  [4, record({ type: fc.constant('advance'), advanceMs })],
  [
    2,
    record({
      type: fc.constant('race'),
      ...race,
      at: among(['engine', 'settlement', 'delivery']),
      trouble: troubleFrom([...BEFORE_SETTLEMENT, ...FROM_SETTLEMENT]),
    }),
  ],
  [1, record({ type: fc.constant('unreachable'), call, fault: among(['refuse-connections', 'stall-connection']) })],
  [1, record({ type: fc.constant('twins'), ...race, trouble: troubleFrom(FROM_SETTLEMENT) })],
);
