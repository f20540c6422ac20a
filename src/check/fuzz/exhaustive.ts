import { groupBy } from '../../base/common/lists.ts';
import { formatRule, type Rule } from '../../simulator/faults/rule.ts';
import { type Budgets, type Move, type Position, positionAfter, START, whyPointless } from './moves.ts';
import type { ClientProfile, Target } from './profile.ts';

/** What an exhaustive search is to cover. */
export interface SearchSpace {
  depth: number;
  /** As for `--fault`. */
  faults: string[];
  /** Such as `the first create`. */
  targets: string[];
  /** How many sequences are to be tried. */
  sequences: number;
  /** How many more there are: with a fault that no replay can meet, or one past the client's own number of attempts. */
  leftOut: { unreachable: number; beyondAttempts: number };
}

export interface ExhaustiveSearch {
  space: SearchSpace;
  /** About how long the faults of all its sequences keep the client waiting. */
  waitS: number;
  /** Shortest first. */
  scripts(): Generator<Rule[]>;
}

export function exhaustiveSearch(moves: Move[], profile: ClientProfile, depth: number): ExhaustiveSearch {
  const targets = [...chosenTargets(profile.targets)];
  const { tried, waitS, unreachable, beyondAttempts } = countFrom(moves, profile, depth);
  const times = targets.length;
  return {
    space: {
      depth,
      faults: moves.map(({ rule }) => formatRule(rule)),
      targets: targets.map(([, name]) => name),
      sequences: tried * times,
      leftOut: { unreachable: unreachable * times, beyondAttempts: beyondAttempts * times },
    },
    waitS: waitS * times,
    *scripts() {
      for (let length = 1; length <= depth; length += 1) {
        for (const [{ aim }] of targets) {
          for (const sequence of sequencesOf(length, START, moves, profile)) {
            yield sequence.map(({ rule }) => ({ ...rule, ...aim }));
          }
        }
      }
    },
  };
}

/** The first, a middle and the last create, and a refresh, each with its name. */
function chosenTargets(targets: Target[]): Map<Target, string> {
  const byRoute = groupBy(targets, ({ route }) => route);
  const [creates = [], refreshes = []] = [byRoute.get('create'), byRoute.get('refresh')];
  const chosen = new Map<Target, string>();
  const choose = (target: Target | undefined, name: string): unknown =>
    target && !chosen.has(target) && chosen.set(target, name);
  choose(creates[0], creates.length > 1 ? 'the first create' : 'the create');
  if (creates.length > 2) choose(creates[creates.length >> 1], 'a middle create');
  choose(creates.at(-1), 'the last create');
  choose(refreshes[refreshes.length >> 1], 'a refresh');
  return chosen;
}

function* sequencesOf(length: number, position: Position, moves: Move[], budgets: Budgets): Generator<Move[]> {
  if (length === 0) return yield [];
  for (const move of moves.filter((next) => whyPointless(position, next, budgets) === null)) {
    for (const rest of sequencesOf(length - 1, positionAfter(position, move), moves, budgets)) yield [move, ...rest];
  }
}

type Counts = SearchSpace['leftOut'] & { tried: number; waitS: number };

/** Counts the sequences on one operation without listing them, since there may be billions. */
function countFrom(moves: Move[], budgets: Budgets, depth: number): Counts {
  const known = new Map<string, Counts>();
  const allUpTo = (length: number): number => (length === 0 ? 0 : moves.length * (1 + allUpTo(length - 1)));
  function count(position: Position): Counts {
    const name = JSON.stringify(position);
    const counts = known.get(name) ?? { tried: 0, waitS: 0, unreachable: 0, beyondAttempts: 0 };
    if (known.has(name) || position.length === depth) return counts;
    known.set(name, counts);
    for (const move of moves) {
      const reason = whyPointless(position, move, budgets);
      if (reason) {
        counts[reason] += 1 + allUpTo(depth - position.length - 1);
        continue;
      }
      const longer = count(positionAfter(position, move));
      counts.tried += 1 + longer.tried;
      counts.waitS += (1 + longer.tried) * (move.waitS ?? 0) + longer.waitS;
      counts.unreachable += longer.unreachable;
      counts.beyondAttempts += longer.beyondAttempts;
    }
    return counts;
  }
  return count(START);
}
