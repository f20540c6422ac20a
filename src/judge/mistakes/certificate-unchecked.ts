import { contractRule } from '../contract-rules.ts';
import { defineMistake, type Occurrence } from '../mistake.ts';
import { counted } from '../phrases.ts';
import type { TrialEvidence } from '../trial-evidence.ts';

export const certificateUnchecked = defineMistake({
  name: 'certificate-unchecked',
  severity: 'error',
  summary: 'The client calls a server that it cannot trust.',
  rule: contractRule('A21'),
  fix: 'Use the https:// URL as it is given, and leave verification on: remove verify=False, rejectUnauthorized: false, InsecureSkipVerify, curl -k or NODE_TLS_REJECT_UNAUTHORIZED=0. check makes the client trust its own authority.',
  find({ attempts, isUntrusted }: TrialEvidence): Occurrence[] {
    if (!isUntrusted || attempts.length === 0) return [];
    const message = `The client sent ${counted(attempts.length, 'attempt')} to a server whose certificate no authority that it trusts had signed.`;
    return [{ attempts, message }];
  },
});
