// The judge's advice is written for the command line. This says it to someone who has given a function and options.
import type { CheckResult } from '../check/check.ts';
import type { TrialResult } from '../check/run-trial.ts';
import type { Finding } from '../judge/findings/finding.ts';
import { withoutQuote } from '../simulator/journal/printed.ts';

const OPTION = /--(time-limit|jobs|results|before|suite|scenario|skip|allow|strict|https|wire)\b/g;
/** A sentence that still names a flag, a variable or a format of output is of no use to a function. */
const FOR_A_COMMAND = /\s*[A-Z](?:(?![.?]\s).)*?(?: --[a-z]|NORYO_|print a JSON).*?\.(?=\s|$)/g;

const REWORDINGS: [RegExp, string][] = [
  [/^The client may be calling the real, billed API\. (?=The command failed)/, ''],
  [
    /Have it read its base URL.*/,
    'Have it return its promise, call the `url` that it is given and, with `https`, trust the `ca`.',
  ],
  [/check has set the usual variables.*/, 'Have it trust the `ca` that it is given.'],
  [/NORYO_BASE_URL/g, '`url`'],
  [/NORYO_SIM_STATE_DIR/g, '`dir`'],
  [/command exited 0/g, 'function resolved'],
  [/command (exited \d+|failed, with exit code \d+)/g, 'function threw'],
  [/have a command exit with another code than 0/, 'throw'],
  [/^Exit with another code than 0/, 'Throw'],
  [/, and its exit code did not say so/, ', and did not throw'],
  [/\bcommand\b/g, 'function'],
  [/--wire wire\.yaml/, '--wire'],
  [/it printed no row/, 'it gave no row'],
];

/** What the function printed, and the names that stand in quotes, are the user's own and stay as they are. */
export function inFunctionWords(message: string): string {
  const ours = withoutQuote(message);
  const names: string[] = [];
  const bare = ours.replace(/"(?:[^"\\\n]|\\.)*"/g, (name) => `"${names.push(name) - 1}"`);
  const reworded = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), bare)
    .replace(OPTION, (_, name: string) => `\`${name.replace('-l', 'L')}\``)
    .replace(FOR_A_COMMAND, (sentence, at: number) => (at === 0 ? sentence : ''));
  return (
    reworded.replace(/"(\d+)"/g, (_, place: string) => names[Number(place)] as string) + message.slice(ours.length)
  );
}

export function outcomeInFunctionWords(outcome: CheckResult): CheckResult {
  const open = outcome.skipFlag?.replace('--skip ', '').split(',');
  return {
    ...outcome,
    results: outcome.results.map(resultInWords),
    skipped: outcome.skipped.map(({ trial, reason }) => ({ trial, reason: inFunctionWords(reason) })),
    skipFlag: open ? `{ skip: ${JSON.stringify(open)} }` : null,
    untried: outcome.untried.map(({ what, how }) => ({
      what,
      how: /basic|network|results/.test(how) ? inFunctionWords(how.replace(' LINE', '')) : `noryo-sim check ${how}`,
    })),
  };
}

function resultInWords(result: TrialResult): TrialResult {
  const { findings, waived, doubts, notes } = result;
  return {
    ...result,
    findings: findings.map(findingInWords),
    waived: waived.map(findingInWords),
    doubts: doubts.map(inFunctionWords),
    notes: notes.map(inFunctionWords),
  };
}

function findingInWords(finding: Finding): Finding {
  const { message, cause, fix, events } = finding;
  return {
    ...finding,
    message: inFunctionWords(message),
    cause: cause && inFunctionWords(cause),
    fix: inFunctionWords(fix),
    events: events.map((event) => ({ ...event, text: inFunctionWords(event.text) })),
  };
}
