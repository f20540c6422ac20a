import { setImmediate } from 'node:timers/promises';
import { stringify } from 'lossless-json';
import { parseDuration, SECOND_MS } from '../base/time/duration.ts';
import { after } from '../base/time/real-time.ts';
import { CREATE_PATH, refreshPath } from '../noryo/contract/call.ts';
import { DEFAULT_SCOPE } from '../noryo/contract/credential.ts';
import type { HttpResult } from '../server/http/http-call.ts';
import { type MerchantCall, merchantCall } from '../server/http/merchant-call.ts';
import type { RunningServer } from '../server/http/start-server.ts';
import type { Attempt } from '../simulator/journal/attempt.ts';
import type { Step } from '../simulator/scenario/step-schema.ts';
import { jsonOf } from './expectation.ts';

/** How long a step waits for a call that has no timeout, so that a forgotten hold fails and does not hang. */
const PATIENCE_MS = 30 * SECOND_MS;
const NO_ANSWER: HttpResult = { ending: 'timeout', status: null, headers: {}, body: '' };

export interface SentCall {
  call: MerchantCall;
  /** Null if it never arrived. */
  attempt: Attempt | null;
  answer: Promise<HttpResult>;
}

/** The client in a scenario: sends its steps' calls over real HTTP, and remembers what later steps refer to. */
export class CallPlayer {
  /** The body of the latest 200. */
  lastBody: string | null = null;
  #lastCall: MerchantCall | undefined;

  constructor(private readonly server: RunningServer) {}

  /** Resolves once the attempt has gone as far as it can without waiting. */
  async send(call: MerchantCall): Promise<SentCall> {
    this.#lastCall = call;
    const { events } = this.server.simulation;
    const answer = merchantCall(this.server.url, call);
    const attempt = await new Promise<Attempt | null>((resolve) => {
      events.once('arrived', resolve);
      void answer.then(() => {
        events.off('arrived', resolve);
        resolve(null);
      });
    });
    await setImmediate();
    return { call, attempt, answer };
  }

  async receive({ call, attempt, answer }: SentCall): Promise<HttpResult> {
    const result = await new Promise<HttpResult>((resolve) => {
      const cancel = call.timeoutMs === undefined ? after(PATIENCE_MS, () => resolve(NO_ANSWER)) : undefined;
      void answer.then(resolve).then(cancel);
    });
    // The journal learns that a client gave up a moment after it did.
    await this.server.simulation.until(() => attempt?.clientSaw !== null, SECOND_MS);
    if (result.ending === 'answer' && result.status === 200 && jsonOf(result.body)) this.lastBody = result.body;
    return result;
  }

  /** What a step would send now, or null if it sends nothing. */
  callOf({ create, refresh, retry }: Step): MerchantCall | null {
    const written = create ?? refresh ?? retry;
    if (!written) return null;
    const { key, body, timeout, workspace, environment } = written;
    const scope = {
      workspace: workspace ?? DEFAULT_SCOPE.workspace,
      environment: environment ?? DEFAULT_SCOPE.environment,
    };
    const { store } = this.server.simulation;
    const found =
      refresh?.transactionId === undefined
        ? jsonOf(this.lastBody ?? '')
        : store.findTransaction(scope, refresh.transactionId);
    const lastId = String(found?.id ?? 'none');
    const path = refresh ? refreshPath(encodeURIComponent((refresh.id ?? lastId).toWellFormed())) : CREATE_PATH;
    const base = (retry && this.#lastCall) || { ...DEFAULT_SCOPE, path, key: null, body: '' };
    return {
      path: base.path,
      workspace: workspace ?? base.workspace,
      environment: environment ?? base.environment,
      key: key === undefined ? base.key : key,
      body: stringify(body) ?? base.body,
      timeoutMs: timeout === undefined ? undefined : parseDuration(timeout),
    };
  }
}
