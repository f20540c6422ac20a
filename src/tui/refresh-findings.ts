import { SECOND_MS } from '../base/time/duration.ts';
import { elapsedMs } from '../base/time/real-time.ts';
import { type Finding, wasteOf } from '../judge/findings/finding.ts';
import { offendingRequestId } from '../judge/findings/finding-groups.ts';
import { endedMs } from '../judge/what-client-knew.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';
import { relatedAttempts } from './related-attempts.ts';
import type { Ui } from './ui.ts';

/** The least silence after which a client is taken to have given up. */
const QUIET_MS = 3 * SECOND_MS;
const BACKOFF_GROWTH = 3;

/**
 * Recomputes the findings and the open operation's attempts. Both take a pass over the whole journal.
 * Returns whether a finding is kept back, because its retry may yet come.
 */
export function refreshFindings(ui: Ui): boolean {
  const { controls, operation, page } = ui;
  const { attempts } = controls.journal();
  const all = controls.report().findings;
  const findings = withoutOpenEnded(all, attempts);
  const marks = new Map(findings.toReversed().map((one) => [offendingRequestId(one), one.severity]));
  Object.assign(ui, { findings, marks, wastedUnits: wasteOf([{ findings, waived: [] }]) });
  // If the journal has dropped the selected attempt, the page keeps the attempts that it last showed.
  if (page === 'operation' && operation && attempts.includes(operation.selected))
    operation.attempts = relatedAttempts([operation.selected.requestId, ...operation.openedFor], attempts, findings);
  return findings.length < all.length;
}

function withoutOpenEnded(findings: Finding[], attempts: Attempt[]): Finding[] {
  if (findings.every(({ question }) => question !== 'finished')) return findings;
  const byId = new Map(attempts.map((attempt) => [attempt.requestId, attempt]));
  return findings.filter(
    ({ question, requestIds }) => question !== 'finished' || isQuiet(requestIds.flatMap((id) => byId.get(id) ?? [])),
  );
}

function isQuiet(attempts: Attempt[]): boolean {
  const [before, last] = [attempts.at(-2), attempts.at(-1)];
  if (!last) return true;
  const nextPauseMs = before ? BACKOFF_GROWTH * (last.arrivedMs - endedMs(before)) : 0;
  return elapsedMs() > endedMs(last) + (last.clientSaw?.retryAfterMs ?? 0) + Math.max(QUIET_MS, nextPauseMs);
}
