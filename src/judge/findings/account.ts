import { counted, firstFew, shortened } from '../../base/common/phrases.ts';
import { printable } from '../../base/input/printable.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import type { Finding } from './finding.ts';
import { type FindingGroup, offendingRequestId } from './finding-groups.ts';
import { someRows } from './phrases.ts';

/** The rest are in the JSON. */
const MAX_ROWS_NAMED = 5;
const MAX_REQUEST_LINE = 200;

/** All that is told of a mistake. Each format only lays it out. */
export interface Account extends FindingGroup {
  /** The finding that is shown for them all. */
  example: Finding;
  /** The request that shows it, in brief. Empty if there is none. */
  request: string[];
  facts: Fact[];
}

export interface Fact {
  label: 'cost' | 'rows' | 'cause' | 'fix' | 'rule' | 'ids';
  text: string;
}

/** @param attempts Those of the example's run, or as many as are at hand. */
export function accountOf(group: FindingGroup, attempts: readonly Attempt[]): Account {
  const { findings, units, rows } = group;
  const [example] = findings;
  const wanted = offendingRequestId(example);
  const request = attempts.find(({ requestId }) => requestId === wanted);
  const cost = counted(units, 'unit') + (findings.length > 1 ? ` in all ${findings.length} findings` : '');
  const facts: Fact[] = [
    { label: 'cost', text: units > 0 ? cost : 'no extra units' },
    { label: 'rows', text: someRows(rows, MAX_ROWS_NAMED) },
    ...adviceOn(example),
    { label: 'ids', text: firstFew(example.requestIds, 2) },
  ];
  return { ...group, example, request: request ? requestLines(request) : [], facts: facts.filter(({ text }) => text) };
}

export function adviceOn({ cause, fix, rule }: Finding): Fact[] {
  return [
    ...(cause ? [{ label: 'cause', text: cause } as const] : []),
    { label: 'fix', text: fix },
    { label: 'rule', text: `${rule.id} (${rule.basis}). ${rule.text}` },
  ];
}

/** Its path, its key or whatever header was meant for one, and the start of its body. */
function requestLines({ path, headers, body }: Attempt): string[] {
  const telling = Object.entries(headers).filter(([name]) => /idem|transaction/.test(name));
  const oneLine = body
    .slice(0, 10 * MAX_REQUEST_LINE)
    .replace(/\s*\n\s*/g, ' ')
    .trim();
  return [`POST ${path}`, ...telling.map(([name, value]) => `${name}: ${value}`), ...(oneLine ? [oneLine] : [])].map(
    (line) => printable(shortened(line, MAX_REQUEST_LINE)),
  );
}
