import { InputError } from '../../base/input/input-error.ts';
import { after } from '../../base/time/real-time.ts';
import type { Scope } from '../../noryo/contract/backend.ts';
import { CREATE_PATH } from '../../noryo/contract/call.ts';
import { DEFAULT_SCOPE } from '../../noryo/contract/credential.ts';
import { type MerchantCall, merchantCall } from '../../server/http/merchant-call.ts';
import type { Attempt } from '../../simulator/journal/attempt.ts';
import { ALL } from '../../simulator/workspaces.ts';
import { selectedEntry } from '../entries.ts';
import { isAttempt, type Ui } from '../ui.ts';
import { follow } from './navigate.ts';

/** Longer than every default bound, and short enough to watch a client give up on `hang`. */
const TIMEOUT_MS = 20_000;
const STALLED_AFTER_MS = 2000;

const SAMPLES = [
  ['SQ *BLUE BOTTLE 0421', 'USD'],
  ['CB CARREFOUR 12/03', 'EUR'],
  ['PAYPAL *SPOTIFY', 'EUR'],
  ['TESCO STORES 3297', 'GBP'],
  ['UBER *TRIP', 'USD'],
  ['PRLV SEPA EDF', 'EUR'],
  ['AMZN MKTP UK', 'GBP'],
] as const;

export function sendSample(ui: Ui, identifiers: 'both' | 'key'): void {
  const { workspace } = ui.controls;
  const scope = workspace === ALL ? DEFAULT_SCOPE : { ...DEFAULT_SCOPE, workspace };
  const number = unusedNumber(ui, scope);
  const [descriptor, currency] = SAMPLES[(number - 1) % SAMPLES.length] ?? SAMPLES[0];
  // No two have the same amount, or they would look like one transaction sent twice.
  const amount = (3.15 + number * 1.35).toFixed(2);
  const id = identifiers === 'both' ? `tx-${number}` : undefined;
  const body = JSON.stringify({ descriptor, amount, currency, external_transaction_id: id });
  send(ui, { ...scope, path: CREATE_PATH, key: `k${number}`, body });
  follow(ui);
  ui.notice = { text: `Sent ${descriptor} with ${id ? 'both identifiers' : 'a key only'}` };
}

export function retry(ui: Ui, key: 'same' | 'new'): void {
  const selected = selectedEntry(ui);
  const attempt = ui.pendingCall ?? (selected && isAttempt(selected) ? selected : null);
  if (!attempt) throw new InputError('No attempt is selected. n sends one');
  send(ui, { ...attempt, key: key === 'same' ? attempt.key : `k${unusedNumber(ui, attempt)}` });
  // A retry with the same key joins the same operation, so an open operation page stays open.
  if (ui.page !== 'operation' || key === 'new') follow(ui);
  ui.notice = { text: key === 'same' ? 'Retried as it was' : 'Retried with a new key' };
}

/** The journal shows the answer. A call that never gets as far as the journal is reported here. */
function send(ui: Ui, call: MerchantCall): void {
  const { events, workspaces } = ui.server.simulation;
  let hasArrived = false;
  const report = (text: string): void => {
    ui.notice = { text, isError: true };
    events.emit('change');
  };
  const cancelWarning = after(STALLED_AFTER_MS, () => {
    if (workspaces.portRules.rules.length > 0) report('The call has not arrived: its connection is stalled');
  });
  const stopWaiting = (): void => {
    cancelWarning();
    events.off('arrived', onArrived);
    if (ui.pendingCall === call) ui.pendingCall = null;
  };
  const onArrived = (attempt: Attempt): void => {
    if (attempt.key !== call.key) return;
    ui.ownAttempts.add(attempt);
    hasArrived = true;
    stopWaiting();
  };
  ui.pendingCall = call;
  events.on('arrived', onArrived);
  void merchantCall(ui.server.plainUrl, { ...call, timeoutMs: TIMEOUT_MS }).then(({ status, error }) => {
    stopWaiting();
    if (hasArrived || status !== null) return;
    const cause = error?.code === 'ECONNREFUSED' ? 'connection refused' : (error?.message ?? 'timed out');
    report(`The call never arrived: ${cause}`);
  });
}

/** A `--db` file may hold the samples of an earlier run, which would replay. */
function unusedNumber(ui: Ui, scope: Scope): number {
  const { store } = ui.server.simulation;
  do ui.sampleNumber += 1;
  while (store.findKey(scope, `k${ui.sampleNumber}`) ?? store.findTransaction(scope, `tx-${ui.sampleNumber}`));
  return ui.sampleNumber;
}
