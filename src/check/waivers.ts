import { blaming } from '../base/input/input-error.ts';
import { commaSeparated, requireName } from '../base/input/names.ts';
import type { SessionOptions } from '../check/session.ts';
import { requireTrial, trialNamesWith } from '../check/trials/select.ts';
import { MISTAKE_NAMES } from '../judge/mistakes.ts';

/** Reads `--allow`, where `MISTAKE@TRIAL` may name a trial of ours or one of these scenarios. */
export function readWaivers(typed: string[] = [], scenarios: string[]): Pick<SessionOptions, 'allow' | 'allowIn'> {
  const parts = commaSeparated(typed).map((one) => one.split(/@(.*)/s, 2) as [string, string?]);
  const trials = parts.some(([, trial]) => trial !== undefined) ? trialNamesWith(scenarios) : [];
  const waivers = parts.map(([mistake, trial]) => ({
    mistake: blaming('--allow', () => requireName('mistake', mistake, MISTAKE_NAMES)),
    trial: trial === undefined ? undefined : requireTrial('--allow', trial, trials),
  }));
  return {
    allow: waivers.flatMap(({ mistake, trial }) => (trial ? [] : mistake)),
    allowIn: waivers.flatMap(({ mistake, trial }) => (trial ? { mistake, trial } : [])),
  };
}
