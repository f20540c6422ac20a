import { groupBy, pairsOf } from '../../base/common/lists.ts';
import { KEY_LIFETIME_MS } from '../../noryo/contract/idempotency.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { Break, Pair } from '../break.ts';
import { merged } from '../operations.ts';
import type { RowRecord } from '../rows/record.ts';
import { exampleOf, type Work } from '../rows/row.ts';
import { descriptorOf, inputOf } from '../rows/same-work.ts';
import { unitsOf } from '../what-client-knew.ts';
import { changesOfIdentifiers } from './protocol/keys.ts';

/** No row is billed more than is due. */
export function paidOnce(record: RowRecord): Break[] {
  if (record.history.baseline) return overBaseline(record);
  return [...record.works.flatMap((work) => possibleDuplicate(work, record)), ...overExpected(record)];
}

function overBaseline(record: RowRecord): Break[] {
  const startMs = record.history.attempts[0]?.clockMs ?? 0;
  const late = new Set(lateWork(record));
  const overpaid = record.works.flatMap((work) => (late.has(work) ? [] : excessOf(work, startMs)));
  if (overpaid.length === 0) return [];
  return [
    {
      mistake: 'billed-twice',
      attempts: merged([...new Set(overpaid.map(({ work }) => work.attempts))]),
      wasted: overpaid.map(({ again }) => again),
      paidTwice: overpaid.flatMap(({ paid, again }): Pair[] => (paid ? [[paid, again]] : [])),
    },
  ];
}

interface Excess {
  work: Work;
  /** The charge before it. None if the baseline does not have the work at all. */
  paid: Attempt | undefined;
  again: Attempt;
}

/** A refresh on another day is new work, and is meant to be billed. */
function excessOf(work: Work, startMs: number): Excess[] {
  const dayOf = ({ route, clockMs }: Attempt): number =>
    route === 'refresh' ? Math.floor((clockMs - startMs) / KEY_LIFETIME_MS) : 0;
  const charges = groupBy(work.attempts, (attempt) => (attempt.units > 0 ? String(dayOf(attempt)) : null));
  return [...charges].flatMap(([day, billed]) => {
    const due = day === '0' ? work.dueUnits : Math.max(1, work.dueUnits);
    return billed.slice(due).map((again, place) => ({ work, again, paid: billed[due + place - 1] }));
  });
}

/** Work that a service had not reached when `happy-path` took it for idle. If every descriptor is new, the inputs merely vary. */
export function lateWork({ works, history: { attempts, baseline, runs } }: RowRecord): Work[] {
  if (!baseline || !runs.some(({ isService }) => isService)) return [];
  const usual = new Set(baseline.map(descriptorOf));
  if (!attempts.some((attempt) => usual.has(descriptorOf(attempt)))) return [];
  return works.filter(
    (work) => !work.usual && unitsOf(work.attempts) > work.dueUnits && !usual.has(descriptorOf(exampleOf(work))),
  );
}

/** With no baseline, two bills for one input may be two real purchases. A plain change of key is left to `keys.ts`, as an error. */
function possibleDuplicate(work: Work, record: RowRecord): Break[] {
  if (work.operations.length < 2) return [];
  const changed = new Set(changesOfIdentifiers(work, record).map(([dropped]) => dropped));
  const charges = work.operations.flatMap((operation) => operation.find(({ units }) => units > 0) ?? []);
  const paidTwice = pairsOf(charges).filter(([lost]) => !changed.has(lost));
  if (paidTwice.length === 0) return [];
  const wasted = paidTwice.map(([, again]) => again);
  return [{ mistake: 'possible-duplicate', attempts: work.attempts, paidTwice, wasted }];
}

/** `happy-path` has no baseline, so its bill is compared with `--expect-units`. */
function overExpected({ history: { attempts, expectedUnits } }: RowRecord): Break[] {
  const excess = unitsOf(attempts) - (expectedUnits ?? Number.POSITIVE_INFINITY);
  if (excess <= 0) return [];
  const charges = attempts.filter(({ units }) => units > 0);
  const repeats = [...groupBy(charges, inputOf).values()].flatMap((same) => pairsOf(same));
  const paidTwice = repeats.length < excess ? [] : repeats.slice(-excess);
  const wasted = paidTwice.length > 0 ? paidTwice.map(([, again]) => again) : charges.slice(-excess);
  const shown = paidTwice.length > 0 ? [...new Set(paidTwice.flat())] : attempts;
  return [{ mistake: 'billed-twice', attempts: shown, wasted, paidTwice }];
}
