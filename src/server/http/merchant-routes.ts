import type { IncomingMessage, ServerResponse } from 'node:http';
import { uniqueId } from '../../base/chance/unique-id.ts';
import { batched } from '../../base/time/batched.ts';
import { CREATE_PATH, refreshPath } from '../../noryo/contract/call.ts';
import { DEFAULT_SCOPE, INVALID_CREDENTIAL, readCredential } from '../../noryo/contract/credential.ts';
import { problem } from '../../noryo/contract/problem.ts';
import type { Stray } from '../../simulator/journal/attempt.ts';
import type { Simulation } from '../../simulator/simulation.ts';
import { Delivery, sendError, sendProblem } from './delivery.ts';
import { type Body, readBody } from './read-body.ts';

const REFRESH_ROUTE = new RegExp(`^${refreshPath('[^/]+')}$`);
const WRONG_METHOD = problem('method_not_allowed', 'this route takes POST');

/** Hands a create or a refresh to the simulation, and refuses anything else. */
export function answerMerchantCall(
  simulation: Simulation,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  const { wire } = simulation;
  const isRoute = path === CREATE_PATH || (wire ? wire.shape.refresh.matches(path) : REFRESH_ROUTE.test(path));
  if (isRoute && request.method === 'POST') {
    readBody(request, (body) => receive(simulation, path, body, response));
    return;
  }
  const requestId = noteStray(simulation, path, request, isRoute ? 'wrong-method' : 'wrong-path');
  const isKnown = readCredential(request.headers.authorization) !== null;
  if (isRoute && isKnown) response.setHeader('Allow', 'POST');
  const routes = `the routes are POST ${CREATE_PATH} and POST ${wire?.shape.refresh.path ?? refreshPath('{id}')}`;
  const refusal = isRoute ? WRONG_METHOD : problem('route_not_found', routes);
  sendProblem(response, isKnown ? refusal : INVALID_CREDENTIAL, requestId, wire);
}

function receive(simulation: Simulation, path: string, body: Body, response: ServerResponse): void {
  // A pipelined request waits for the answers before it, as HTTP asks of a POST. Only then does it get the socket.
  if (!response.socket && body !== 'never-arrived') {
    return void response.once('socket', () => batched(() => receive(simulation, path, body, response)));
  }
  try {
    if (simulation.isClosed) return;
    if (body === 'never-arrived') return void noteStray(simulation, path, response.req, 'body-never-arrived');
    const { headers } = response.req;
    const requestId = uniqueId('req');
    const scope = readCredential(headers.authorization);
    const call = {
      requestId,
      path,
      // With a wire, the simulation works it out afresh.
      enrichmentId: path === CREATE_PATH ? null : (path.split('/').at(-2) as string),
      scope: scope ?? DEFAULT_SCOPE,
      hasValidCredential: scope !== null,
      key: (headers['idempotency-key'] as string | undefined) ?? null,
      bytes: body === 'too-large' ? null : body,
    };
    const route = path === CREATE_PATH ? 'create' : 'refresh';
    simulation.receive(call, new Delivery(response, requestId, simulation.wire, route), headers);
  } catch (error) {
    sendError(simulation, response, error);
  }
}

/** The query string is left out, since it may carry a credential. */
function noteStray(
  simulation: Simulation,
  path: string,
  { method = '', headers }: IncomingMessage,
  reason: Stray['reason'],
): string {
  const requestId = uniqueId('req');
  const { workspace } = readCredential(headers.authorization) ?? DEFAULT_SCOPE;
  simulation.noteStray({ requestId, workspace, method, path: path.slice(0, 500), reason });
  return requestId;
}
