import { draw } from '../../base/chance/draw.ts';
import type { Rule } from '../../simulator/faults/rule.ts';
import { type Budgets, type Move, positionAfter, START, whyPointless } from './moves.ts';
import type { ClientProfile } from './profile.ts';

/** The share of scripts that hit several operations. The rest pile their faults on one, to reach its later retries. */
const SPREAD_SHARE = 0.4;
const MAX_SPREAD = 8;
const MAX_LENGTH = 6;
/** After this many repeats in a row, there is next to nothing new left to draw. */
const MAX_REPEATS = 300;

/** A seeded whole number from 0 up to, but not including, `limit`. */
type Pick = (limit: number) => number;

/** Scripts that follow from the seed, each different from all before it. They end when no new one turns up. */
export function* randomScripts(seed: number, allMoves: Move[], profile: ClientProfile): Generator<Rule[]> {
  // Waiting out a timeout would take most of the time. The exhaustive search has those faults.
  const moves = allMoves.filter(({ waitS = 0 }) => waitS <= 1);
  const seen = new Set<string>();
  let draws = 0;
  const pick: Pick = (limit) => Math.floor(draw(seed, ++draws) * limit);
  for (let repeats = 0; repeats < MAX_REPEATS; repeats += 1) {
    const isSpread = profile.targets.length > 1 && pick(100) < 100 * SPREAD_SHARE;
    const script = (isSpread ? spread : piled)(pick, moves, profile);
    const name = JSON.stringify(script);
    if (seen.has(name)) continue;
    seen.add(name);
    repeats = 0;
    yield script;
  }
}

function piled(pick: Pick, moves: Move[], profile: ClientProfile): Rule[] {
  const aim = profile.targets[pick(profile.targets.length)]?.aim;
  return walk(pick, moves, profile, MAX_LENGTH).map(({ rule }) => ({ ...rule, ...aim }));
}

/** A fault or two on each of several operations, which finds state that they wrongly share. */
function spread(pick: Pick, moves: Move[], profile: ClientProfile): Rule[] {
  const targets = profile.targets.filter(({ isByOrder }) => !isByOrder);
  if (targets.length < 2) {
    // Rules aimed by order could all meet one operation, and a kill for each would never end.
    const harmless = moves.filter(({ kills, waitS }) => !kills && !waitS);
    return walk(pick, harmless, profile, 2).map(({ rule }) => ({ ...rule, per: 'operation' }));
  }
  const count = 2 + pick(Math.min(MAX_SPREAD, targets.length) - 1);
  const left = [...targets.keys()];
  const chosen = Array.from({ length: count }, () => left.splice(pick(left.length), 1)[0] as number);
  return chosen
    .sort((one, other) => one - other)
    .flatMap((index) => walk(pick, moves, profile, 2).map(({ rule }) => ({ ...rule, ...targets[index]?.aim })));
}

/** One to `most` faults that one operation can meet in a row, and a sound client outlast. */
function walk(pick: Pick, moves: Move[], budgets: Budgets, most: number): Move[] {
  const length = 1 + pick(Math.max(1, Math.min(most, budgets.budget - 1)));
  const sequence: Move[] = [];
  for (let position = START; sequence.length < length; ) {
    const possible = moves.filter((move) => whyPointless(position, move, budgets) === null);
    const move = possible[pick(possible.length)];
    if (!move) break;
    sequence.push(move);
    position = positionAfter(position, move);
  }
  return sequence;
}
