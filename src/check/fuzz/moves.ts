import { parseRule } from '../../simulator/faults/parse-rule.ts';
import { pointOf, type Rule } from '../../simulator/faults/rule.ts';
import type { SuiteName } from '../trials/list.ts';

/** A fault that a search may put on an attempt, and what the search must know of it. */
export interface Move {
  rule: Rule;
  /** The operation is billed by the time of the retry, which is then replayed. */
  bills?: true;
  /** The client gets no answer that it can read. Many libraries count such attempts apart. */
  breaks?: true;
  /** It ends the client's process, and so its count of attempts. */
  kills?: true;
  /** About how long it keeps a client waiting. */
  waitS?: number;
}

const move = (rule: string, traits: Omit<Move, 'rule'> = {}): Move => ({ rule: parseRule(rule), ...traits });

/** Each costs a client one attempt. A slow engine or a closed port may cost it any number, so `check` alone has those. */
const MOVES: Record<SuiteName, Move[]> = {
  basic: [
    move('engine-error'),
    move('contention:retryAfter=1s', { waitS: 1 }),
    move('unsettled-500'),
    move('settled-500', { bills: true }),
    move('gateway-error', { bills: true }),
    move('drop-request', { breaks: true }),
    move('drop-response', { bills: true, breaks: true }),
    move('cut-body', { bills: true, breaks: true }),
    move('hang', { bills: true, breaks: true, waitS: 2 }),
    move('stall-body', { bills: true, breaks: true, waitS: 2 }),
  ],
  recovery: [
    move('kill:at=engine', { kills: true }),
    move('kill', { bills: true, kills: true }),
    move('kill:at=answered', { bills: true, kills: true }),
    move('kill:signal=term', { bills: true, kills: true, waitS: 1 }),
  ],
  network: [
    move('rate-limit:retryAfter=1s', { waitS: 1 }),
    move('gateway-error:status=504', { bills: true }),
    move('gateway-error:status=200', { bills: true, breaks: true }),
    move('gateway-error:processed=false'),
    move('trickle-body', { bills: true, breaks: true, waitS: 3 }),
  ],
  crash: [],
  store: [],
};

/** For a client whose calls come from a child process. For any other client it would be an ordinary kill. */
const KILL_ALONE = move('kill:alone=true', { bills: true, kills: true });

/** The basic suite's, and those of the others that are named. */
export function movesOf(suites: readonly SuiteName[], hasPool = false): Move[] {
  const moves = [...new Set(['basic' as const, ...suites])].flatMap((suite) => MOVES[suite]);
  return hasPool && suites.includes('recovery') ? [...moves, KILL_ALONE] : moves;
}

/** The client's most attempts at one operation: in all, and when its connections break. */
export interface Budgets {
  budget: number;
  unansweredBudget: number;
}

/** What matters of the faults that an operation has met so far. */
export interface Position {
  length: number;
  isBilled: boolean;
  wasKilled: boolean;
}

export const START: Position = { length: 0, isBilled: false, wasKilled: false };

export function positionAfter({ length, isBilled, wasKilled }: Position, { bills, kills }: Move): Position {
  return { length: length + 1, isBilled: isBilled || bills === true, wasKilled: wasKilled || kills === true };
}

/** Why a move at this position would show nothing new, or null if it might. */
export function whyPointless(
  { length, isBilled, wasKilled }: Position,
  { rule, breaks, kills }: Move,
  { budget, unansweredBudget }: Budgets,
): 'unreachable' | 'beyondAttempts' | null {
  // A replay passes neither the engine nor settlement.
  if (isBilled && ['engine', 'settlement'].includes(pointOf(rule))) return 'unreachable';
  // A fault on the client's last attempt only makes it give up, as in an outage. After a kill it is started again.
  const isLastAttempt = length > 0 && length + 1 >= (breaks ? unansweredBudget : budget);
  return isLastAttempt && !wasKilled && !(kills && length < budget) ? 'beyondAttempts' : null;
}
