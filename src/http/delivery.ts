import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Outcome } from '../contract/backend.ts';
import { type Problem, problemBody, type RetryAfter } from '../contract/problem.ts';
import type { WireFault } from '../faults/fault.ts';
import type { Sent, Wire } from '../simulator/wire.ts';
import { SECOND_MS } from '../time/duration.ts';
import { httpDate, wallMs } from '../time/real-time.ts';
import { endConnection } from './listener.ts';

interface Answer extends Sent {
  status: number;
  headers: OutgoingHttpHeaders;
}

// A proxy knows nothing of Noryo: no JSON, and no request id.
const GATEWAY_PAGE: Answer = {
  status: 502,
  headers: { 'Content-Type': 'text/html' },
  body: '<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>\n',
  retryAfterMs: null,
};

/** Writes an attempt's answer to its socket, whole or damaged. */
export class Delivery implements Wire {
  constructor(
    private readonly response: ServerResponse,
    private readonly requestId: string,
  ) {}

  deliver(outcome: Outcome, fault?: WireFault): Sent {
    if (fault?.send === 'nothing') {
      if (fault.close !== 'never') this.close(fault.close);
      return { status: null, body: '', retryAfterMs: null };
    }
    const answer = fault?.send === 'gateway-page' ? GATEWAY_PAGE : answerFor(outcome, this.requestId);
    this.response.writeHead(answer.status, { ...answer.headers, 'Content-Length': Buffer.byteLength(answer.body) });
    if (fault?.send !== 'half') {
      this.response.end(answer.body);
      return answer;
    }
    const { close } = fault;
    const bytes = Buffer.from(answer.body);
    const half = bytes.subarray(0, bytes.length >> 1);
    // It is the socket that must end. Ending the response short would leave the client waiting for the rest.
    this.response.write(half, () => close === 'never' || this.close(close));
    return { ...answer, body: half.toString() };
  }

  close(how: 'reset' | 'clean'): void {
    endConnection(this.response.req.socket, how);
  }

  onClosed(callback: () => void): void {
    if (this.response.closed) callback();
    // The request's own close event also fires on a healthy connection.
    this.response.once('close', () => this.response.writableFinished || callback());
  }
}

export function sendProblem(response: ServerResponse, problem: Problem, requestId: string): void {
  new Delivery(response, requestId).deliver(problem);
}

function answerFor(outcome: Outcome, requestId: string): Answer {
  const isProblem = outcome.kind === 'problem';
  const headers: OutgoingHttpHeaders = {
    'Content-Type': isProblem ? 'application/problem+json' : 'application/json',
    'Noryo-Request-Id': requestId,
  };
  if (!isProblem) {
    if (outcome.kind === 'replayed') headers['Noryo-Idempotency-Replayed'] = 'true';
    return { status: 200, headers, body: outcome.body, retryAfterMs: null };
  }
  const retryAfter = outcome.retryAfter && retryAfterHeader(outcome.retryAfter);
  if (retryAfter) headers['Retry-After'] = retryAfter.value;
  return {
    status: outcome.status,
    headers,
    body: problemBody(outcome, requestId),
    retryAfterMs: retryAfter?.ms ?? null,
  };
}

/** Both forms count whole seconds. The wait returned is the one advertised, so that the judge holds a client to no other. */
function retryAfterHeader({ ms, as }: RetryAfter): { value: string; ms: number } {
  const fromMs = as === 'date' ? wallMs() : 0;
  const untilMs = Math.ceil((fromMs + ms) / SECOND_MS) * SECOND_MS;
  return { value: as === 'date' ? httpDate(untilMs) : String(untilMs / SECOND_MS), ms: untilMs - fromMs };
}
