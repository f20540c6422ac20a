import { CREATE_PATH } from '../../noryo/contract/call.ts';
import { credentialFor } from '../../noryo/contract/credential.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { ALL } from '../../simulator/workspaces.ts';
import { attemptAsCurl } from '../attempt-as-curl.ts';
import { style } from '../style.ts';
import type { Size, Ui } from '../ui.ts';
import { pageView } from './page-view.ts';

/** A longer command could not be copied from the screen. */
const MAX_REQUEST_LENGTH = 3000;
const SAMPLE_KEY = 'key-a';

/** It was sent with a key of the UI, or with the curl command that the UI and the README show. */
export function isByHand({ ownAttempts }: Ui, attempt: Attempt): boolean {
  return ownAttempts.has(attempt) || attempt.key === SAMPLE_KEY;
}

export const curlView = pageView((ui, { width }) => {
  const attempt = ui.curlAttempt;
  if (!attempt)
    return ['', 'Paste this in another terminal. The same command again is a retry.', '', ...curlCommand(ui)];
  if (attempt.body.length > MAX_REQUEST_LENGTH || attempt.body.includes('\0')) {
    return ['', 'This body is too long for a command, or has a NUL byte.'];
  }
  return [
    '',
    `${style.strong(attempt.requestId)} as a command. Running it is a retry.`,
    '',
    ...attemptAsCurl(attempt, ui.server.plainUrl, width),
  ];
});

/** Each line fits the narrowest screen, so that the command can be copied as it stands. */
export function curlCommand({ server, controls: { workspace } }: Ui): string[] {
  const bearer = `  -H "Authorization: Bearer `;
  const credential = `${credentialFor({ workspace, environment: 'test' })}" \\`;
  const authorization = workspace.length < 30 ? [bearer + credential] : [`${bearer}\\`, credential];
  return [
    `curl -i ${server.url.includes('[') ? '-g ' : ''}${server.plainUrl}${CREATE_PATH} \\`,
    ...(workspace === ALL ? [] : authorization),
    `  -H 'Idempotency-Key: ${SAMPLE_KEY}' -H 'Content-Type: application/json' \\`,
    `  -d '{"descriptor":"CB MONOPRIX","external_transaction_id":"tx-a"}'`,
  ];
}

/** Shown in the Attempts tab until the first attempt arrives. */
export function welcome(ui: Ui, { height }: Size): string[] {
  const lines = [
    '',
    `${style.strong('No attempts yet.')} Point a client here, or try it by hand:`,
    '',
    `1. Press ${style.key('a')}. The next call gets a 500, and may be billed all the same.`,
    `2. Press ${style.key('n')} to send one, or paste this in another terminal:`,
    '',
    ...curlCommand(ui),
    '',
    `3. Retry with ${style.key('r')}, or the same command, and watch the bill.`,
  ];
  return lines.length <= height ? lines : lines.filter(Boolean);
}
