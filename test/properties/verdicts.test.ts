import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judged, play } from '../judge/histories.ts';

// Each history is judged twice, so these get a tenth of the usual runs.
const RUNS = { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 1000) / 10 };

/** What may become of a row: its steps, and its stored entries. */
const SOUND = [
  (row) => [row, row],
  (row) => [`${row} 500, ${row}`, row],
  (row) => [`${row} 503, ${row} hang, ${row}`, row],
];
const FLAWED = [
  (row) => [`${row} 500`, ''],
  (row) => [`${row} 503, ${row} 503`, ''],
  (row) => [`${row} 500, ${row}`, ''],
  (row) => [row, `${row} ${row}`],
  (row) => [row, `${row}@2`],
  (row) => [`${row} 503, ${row} key=${row}x`, row],
  (row) => [`${row} 500, ${row} 503, ${row} key=${row}x id=${row}x`, row],
  () => ['', ''],
];
const FAULTS = ['Z 500, Z', 'Z 409', 'Z 409!', 'Z 503!, Z 503!', 'Z hang!, Z hang!'];

const fate = fc.oneof(fc.constantFrom(...SOUND), fc.constantFrom(...FLAWED));
/** Rows with one letter are equal purchases. */
const batch = fc.array(fc.record({ letter: fc.constantFrom(...'ABC'), fate }), { minLength: 1, maxLength: 5 });
const named = (rows, letterOf = (letter) => letter, first = 1) =>
  rows.map(({ letter, fate }, place) => ({ name: `${letterOf(letter)}${first + place}`, fate }));

/** The last row is sound, so that there is always an attempt. A client that stops does only that row when run again. */
function historyOf(rows, { exit, usual = rows, fault = 'Z', place = rows.length }) {
  const played = rows.map(({ name, fate }) => fate(name));
  const steps = played.map(([own]) => own).toSpliced(place, 0, fault);
  const isMended = fault.includes('!');
  const stores = [...played.map(([, entries]) => entries), fault === 'Z 409' ? '' : 'Z'].join(' ');
  const baseline = [...usual.map(({ name }) => name), 'Z'].join(', ');
  return [baseline, [...steps, isMended && 'stop=1, Z'].filter(Boolean).join(', '), { exit, stores }];
}
const verdictOn = (rows, options) => judged(...historyOf(rows, options));
const errorsOf = ({ findings }) =>
  findings.filter(({ severity, mistake }) => severity === 'error' && mistake !== 'result-lost');
const harmedIn = (report) =>
  new Set(errorsOf(report).flatMap(({ question, rows }) => rows.map((row) => `${question} ${row[0]}`)));
const outline = (report) => [report.verdict, report.answers, errorsOf(report).map(({ mistake }) => mistake)];

test('a fault on another row never clears a break', () => {
  const property = fc.property(
    batch,
    fc.constantFrom(0, 1),
    fc.constantFrom(...FAULTS),
    fc.nat(5),
    (rows, exit, fault, place) => {
      const before = harmedIn(verdictOn(named(rows), { exit }));
      const after = harmedIn(verdictOn(named(rows), { exit, fault, place }));
      expect([...before].filter((harm) => !after.has(harm))).toEqual([]);
    },
  );
  fc.assert(property, RUNS);
});

test('sound rows pass beside any fault, and one flawed row fails', () => {
  const sound = fc.array(fc.record({ letter: fc.constantFrom(...'AB'), fate: fc.constantFrom(...SOUND) }), {
    maxLength: 4,
  });
  const property = fc.property(
    sound,
    fc.constantFrom(...FLAWED),
    fc.constantFrom(...FAULTS),
    fc.nat(5),
    (rows, flaw, fault, place) => {
      const options = { exit: 0, fault, place };
      expect(verdictOn(named(rows), options).verdict).toBe('pass');
      expect(verdictOn(named([...rows, { letter: 'A', fate: flaw }]), options).verdict).toBe('fail');
    },
  );
  fc.assert(property, RUNS);
});

test('renaming rows changes no verdict', () => {
  const property = fc.property(
    batch,
    fc.constantFrom(0, 1),
    fc.shuffledSubarray([...'KLMN'], { minLength: 3 }),
    (rows, exit, letters) => {
      const renamed = named(rows, (letter) => letters['ABC'.indexOf(letter)], 70);
      expect(outline(verdictOn(renamed, { exit }))).toEqual(outline(verdictOn(named(rows), { exit })));
    },
  );
  fc.assert(property, RUNS);
});

test('reordering rows, in the trial or in its baseline, changes no verdict', () => {
  const shuffled = (rows) => fc.shuffledSubarray(rows, { minLength: rows.length });
  const orders = batch
    .map((rows) => named(rows))
    .chain((rows) => fc.tuple(fc.constant(rows), shuffled(rows), shuffled(rows)));
  const property = fc.property(orders, fc.constantFrom(0, 1), ([rows, other, usual], exit) => {
    const [one, reordered] = [verdictOn(rows, { exit }), verdictOn(other, { exit, usual })];
    expect([reordered.verdict, reordered.answers]).toEqual([one.verdict, one.answers]);
  });
  fc.assert(property, RUNS);
});

const KILLS = ['Z killed, kill, start, Z', 'Z unread, kill, start, Z', 'Z termed, term, start, Z'];
/** Each takes something out of a history. */
const LOSSES_OF_EVIDENCE = {
  'the results': ([usual, steps, options]) => [usual, steps, { ...options, stores: undefined }],
  'results that can be read': ([usual, steps, options]) => [usual, steps, { ...options, stores: null }],
  'a landed kill': ([usual, steps, options]) => [usual, steps.replace(/, (kill|term),/, ','), options],
  "an attempt's end": ([usual, steps, options], place) => {
    const unfinished = { state: 'running', clientSaw: null, noryoDid: null };
    return [usual, steps, { ...options, changes: { [place % play(steps).attempts.length]: unfinished } }];
  },
};

test.each(Object.entries(LOSSES_OF_EVIDENCE))('without %s, no verdict is a pass', (what, without) => {
  const verdicts = new Set();
  const faults = fc.constantFrom(...KILLS, ...(what.includes('kill') ? [] : FAULTS));
  const property = fc.property(batch, fc.constantFrom(0, 1), faults, fc.nat(5), (rows, exit, fault, place) => {
    const [usual, steps, options] = historyOf(named(rows), { exit, fault, place });
    const history = [usual, steps, { ...options, needsResults: true }];
    verdicts.add(judged(...history).verdict);
    expect(judged(...without(history, place)).verdict).not.toBe('pass');
  });
  fc.assert(property, RUNS);
  expect([...verdicts]).toEqual(expect.arrayContaining(['pass', 'fail']));
});
