import { type OutgoingHttpHeaders, type ServerResponse, STATUS_CODES } from 'node:http';
import { uniqueId } from '../../base/chance/unique-id.ts';
import { SECOND_MS } from '../../base/time/duration.ts';
import { httpDate, wallMs } from '../../base/time/real-time.ts';
import type { Outcome, Route, Success } from '../../noryo/contract/backend.ts';
import { type Problem, problemBody, type RetryAfter } from '../../noryo/contract/problem.ts';
import type { Wire } from '../../noryo/wire/wire.ts';
import type { Channel, Ports, Sent } from '../../simulator/channel.ts';
import type { DeliveryFault } from '../../simulator/faults/fault.ts';
import type { Simulation } from '../../simulator/simulation.ts';
import { simulatorError } from '../../simulator/simulator-error.ts';
import { endConnection } from './connection.ts';
import { sendFirstByteEarly, watchForReset } from './half-close.ts';
import { Trickle } from './trickle.ts';

interface Answer extends Sent {
  status: number;
  headers: OutgoingHttpHeaders;
}

/** Writes an attempt's answer to its socket, whole or damaged. */
export class Delivery implements Channel {
  #trickle: Trickle | undefined;
  #isStalled = false;
  /** An attempt has one result at most, which the journal asks for before it is sent. */
  #translated: ReturnType<Wire['answerFor']> | undefined;

  constructor(
    private readonly response: ServerResponse,
    private readonly requestId: string,
    private readonly wire?: Wire,
    private readonly route: Route = 'create',
  ) {}

  wireResponse(success: Success): string | undefined {
    this.#translated = this.wire?.answerFor(success, this.route);
    return this.#translated?.body;
  }

  deliver(outcome: Outcome, fault?: DeliveryFault): Sent {
    this.#isStalled = fault?.close === 'never';
    if (this.#isStalled && this.response.req.socket.readableEnded) this.#onClientStoppedSending();
    if (fault?.send === 'nothing') {
      if (fault.close !== 'never') this.close(fault.close);
      return { status: null, body: '', retryAfterMs: null };
    }
    const answer = fault?.send === 'gateway-page' ? gatewayPage(fault.status) : this.#answerFor(outcome);
    this.#writeHead(answer);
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

  trickle(outcome: Outcome, overMs: number, onWritten: () => void): Sent {
    const answer = this.#answerFor(outcome);
    const body = Buffer.from(answer.body);
    // A client may count Retry-After from the headers, so only the rest of it is owed once the body has ended.
    const retryAfterMs = answer.retryAfterMs && Math.max(0, answer.retryAfterMs - overMs);
    const sent = { status: answer.status, code: answer.code, body: '', retryAfterMs };
    this.#writeHead(answer);
    this.#trickle = new Trickle(this.response, body, overMs, (soFar) => {
      sent.body = soFar.toString();
      if (soFar.length === body.length) onWritten();
    });
    return sent;
  }

  ports(): Ports | null {
    const { remotePort, localPort } = this.response.req.socket;
    return remotePort && localPort ? { clientPort: remotePort, serverPort: localPort } : null;
  }

  close(how: 'reset' | 'clean'): void {
    endConnection(this.response.req.socket, how);
  }

  onClosed(callback: () => void): void {
    const { response } = this;
    const { socket } = response.req;
    const onEnd = (): void => this.#onClientStoppedSending();
    if (socket.readableEnded) onEnd();
    else socket.on('end', onEnd);
    // The request's own close event also fires on a healthy connection.
    response.once('close', () => {
      socket.off('end', onEnd);
      if (!response.writableFinished) callback();
    });
    if (response.closed || !socket.writable) callback();
  }

  #answerFor(outcome: Outcome): Answer {
    const { wire, requestId } = this;
    if (!wire) return answerFor(outcome, requestId);
    if (outcome.kind === 'problem') return answerFor({ ...outcome, code: wire.nameOf(outcome.code) }, requestId);
    return Object.assign(answerFor(outcome, requestId), this.#translated ?? wire.answerFor(outcome, this.route));
  }

  #writeHead({ status, headers, body }: Answer): void {
    headers['Content-Length'] = Buffer.byteLength(body);
    this.response.writeHead(status, headers);
  }

  /** The client has left, or has half-closed and still waits. A stalled answer treats both as having left. */
  #onClientStoppedSending(): void {
    const { socket } = this.response.req;
    if (this.response.writableEnded || !socket.writable) return;
    if (this.#isStalled) return void socket.destroy();
    if (this.response.headersSent) this.#trickle?.nudge();
    else sendFirstByteEarly(socket);
    watchForReset(socket);
  }
}

export function sendProblem(response: ServerResponse, problem: Problem, requestId: string, wire?: Wire): void {
  new Delivery(response, requestId, wire).deliver(problem);
}

/** Answers for an exception, and reports one that is no fault of the caller's. */
export function sendError(simulation: Simulation, response: ServerResponse, error: unknown): void {
  const problem = simulatorError(error);
  if (problem.status >= 500) simulation.onCrash(error);
  if (!response.headersSent) sendProblem(response, problem, uniqueId('req'));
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
  if (outcome.status === 401) headers['WWW-Authenticate'] = 'Bearer';
  const retryAfter = outcome.retryAfter && retryAfterHeader(outcome.retryAfter);
  if (retryAfter) headers['Retry-After'] = retryAfter.value;
  return {
    status: outcome.status,
    code: outcome.code,
    headers,
    body: problemBody(outcome, requestId),
    retryAfterMs: retryAfter?.ms ?? null,
  };
}

/** Both forms count whole seconds. It returns the rounded wait, which is what the judge holds the client to. */
function retryAfterHeader({ ms, as }: RetryAfter): { value: string; ms: number } {
  const fromMs = as === 'date' ? wallMs() : 0;
  const untilMs = Math.ceil((fromMs + ms) / SECOND_MS) * SECOND_MS;
  return { value: as === 'date' ? httpDate(untilMs) : String(untilMs / SECOND_MS), ms: untilMs - fromMs };
}

/** A proxy knows nothing of Noryo: no JSON, and no request id. */
function gatewayPage(status: number): Answer {
  const title = status === 200 ? 'Down for maintenance' : `${status} ${STATUS_CODES[status]}`;
  const body = `<html><head><title>${title}</title></head><body><h1>${title}</h1></body></html>\n`;
  return { status, headers: { 'Content-Type': 'text/html' }, body, retryAfterMs: null };
}
