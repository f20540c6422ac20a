import { contractRule } from '../contract-rules.ts';
import { defineMistake } from '../mistake.ts';
import { operationsOf } from '../operations.ts';
import type { TrialEvidence } from '../trial-evidence.ts';
import { gotResult, wasRefused } from '../what-client-knew.ts';

export const resultLost = defineMistake({
  name: 'result-lost',
  severity: 'error',
  summary: 'Every result arrives, yet the command fails.',
  isTimingSensitive: true,
  rule: contractRule('D21'),
  fix: "Take a replayed or deduplicated 200 like any other, and forget an earlier attempt's error once a retry succeeds. The command's output may say what it tripped on.",
  find: ({ runs, endless }: TrialEvidence) =>
    (endless.size > 0 ? [] : runs).flatMap(({ attempts, exitCode, isService }) => {
      // Rows that wrongly share a key are one operation, which has its result though most of them were refused.
      if (!exitCode || isService || attempts.length === 0 || attempts.some(wasRefused)) return [];
      const operations = operationsOf(attempts);
      if (!operations.every((operation) => operation.some(gotResult))) return [];
      const troubled = operations.filter((operation) => operation.some(({ effects }) => effects.length > 0)).flat();
      const shown = troubled.length > 0 ? troubled : attempts;
      const message = `Every operation got a whole 200, yet the command exited ${exitCode}.`;
      return { attempts: shown, wasted: shown, message };
    }),
});
