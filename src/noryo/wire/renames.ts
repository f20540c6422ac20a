import { InputError } from '../../base/input/input-error.ts';
import { findName, unknownName } from '../../base/input/names.ts';
import { quoted } from '../../base/input/printable.ts';
import { DOCUMENTED_CODES, PROBLEM_CODES } from '../contract/problem.ts';

export const STATUSES = ['resolved', 'partial', 'not_found', 'refresh_recalculated'];
/** Noryo's pages give every other status and code. */
export const ASSUMED_NAMES = ['resolved', ...PROBLEM_CODES.filter((code) => !DOCUMENTED_CODES.includes(code))];

/** From our name to the team's. A client must still be able to tell every status, and every error, from the others. */
export function readRenames(given: Record<string, string>): Map<string, string> {
  const renames = new Map<string, string>();
  const pairs = Object.entries(given).map(([typed, to]) => ({
    typed,
    from: findName(typed, [...STATUSES, ...PROBLEM_CODES]),
    to,
  }));
  for (const { typed, from, to } of pairs) {
    const refuse = (message: string): never => {
      throw new InputError(message, { path: ['rename', typed] });
    };
    if (from === undefined)
      return refuse(`${unknownName('status or error code', typed, ASSUMED_NAMES)} Our name goes first.`);
    if (renames.has(from)) refuse(`"${from}" is given twice. Keep one.`);
    if (to !== from && !ASSUMED_NAMES.includes(from))
      refuse(`Noryo documents "${from}", so it cannot be renamed. Remove this line.`);
    const kin: string[] = STATUSES.includes(from) ? STATUSES : PROBLEM_CODES;
    const rival =
      [...renames].find(([, taken]) => taken === to)?.[0] ??
      kin.find((name) => name === to && !pairs.some((pair) => pair.from === name));
    if (rival) refuse(`"${rival}" and "${from}" would both be ${quoted(to)}. Give each a name of its own.`);
    renames.set(from, to);
  }
  return renames;
}
