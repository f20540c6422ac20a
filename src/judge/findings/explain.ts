import { groupBy } from '../../base/common/lists.ts';
import { type Attempt, byArrival } from '../../simulator/journal/attempt.ts';
import { eventsAround, summarise } from '../../simulator/journal/timeline.ts';
import { whereStruck } from '../causes/crash.ts';
import type { Judgement } from '../judge.ts';
import { MISTAKES, type MistakeName } from '../mistakes.ts';
import type { RowRecord } from '../rows/record.ts';
import type { Row } from '../rows/row.ts';
import { versionsOf } from '../rows/versions.ts';
import { WORDINGS } from '../words/list.ts';
import type { Context, Wording } from '../words/wording.ts';
import { contractRule } from './contract-rules.ts';
import type { Finding } from './finding.ts';
import { rowNames } from './row-names.ts';
import { storedComparer } from './stored-beside-given.ts';

const idOf = ({ requestId }: Attempt): string => requestId;

/** Only findings and doubts need this, so each part is worked out when it is first asked for. */
export function contextOf(record: RowRecord): Context {
  const names = once(() => rowNames(record));
  const everyVersion = once(() => {
    const all = versionsOf(record.history.attempts);
    return { byId: groupBy(all, ({ id }) => id), byMerchant: groupBy(all, ({ merchant }) => merchant) };
  });
  return { record, everyVersion, namesOf: (rows = []) => rows.map((row) => names().get(row) as string) };
}

/** Puts breaks in words. */
export function findingsOf(breaks: Judgement['breaks'], context: Context): Finding[] {
  const { rows, history } = context.record;
  const rowOf = once(
    () => new Map(rows.flatMap((row) => row.attempts.map(({ sequence }) => [sequence, row] as const))),
  );
  const storedOf = storedComparer(context.record);
  return breaks.map((found) => {
    const { mistake, severity, wasted = [], paidTwice = [] } = found;
    const wording = WORDINGS[mistake] as Wording<MistakeName>;
    const told = wording.tell(found, context);
    const { message, cause = null, causeId = null, fix = wording.fix, rule = wording.rule } = told;
    const attempts = found.attempts.toSorted(byArrival);
    const wastedRequestIds = wasted.filter(({ units }) => units > 0).map(idOf);
    return {
      mistake,
      severity,
      question: MISTAKES[mistake].question,
      message: MISTAKES[mistake].question === 'retriedProperly' ? message : whereStruck(history.events) + message,
      cause,
      causeId,
      rows: context.namesOf(found.rows ?? [...new Set(attempts.map(({ sequence }) => rowOf().get(sequence) as Row))]),
      requestIds: attempts.map(idOf),
      attempts: summarise(attempts),
      events: eventsAround(attempts, history.events),
      units: wastedRequestIds.length,
      wastedRequestIds,
      paidTwice: paidTwice.map(([first, again]) => ({ first: idOf(first), again: idOf(again) })),
      stored: storedOf(found),
      rule: contractRule(rule),
      fix,
    };
  });
}

function once<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}
