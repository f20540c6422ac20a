import type { Express, Request, Response } from 'express';
import { uniqueId } from '../chance/unique-id.ts';
import { CREATE_PATH, refreshPath } from '../contract/call.ts';
import { DEFAULT_SCOPE, INVALID_CREDENTIAL, readCredential } from '../contract/credential.ts';
import { problem } from '../contract/problem.ts';
import type { Stray } from '../journal/attempt.ts';
import type { Simulation } from '../simulator/simulation.ts';
import { batched } from '../time/batched.ts';
import { Delivery, sendProblem } from './delivery.ts';
import { readBody } from './read-body.ts';

// With no capture group, express leaves the id as it was sent and has no escape to fail on.
const REFRESH_ROUTE = new RegExp(`^${refreshPath('[^/]+')}$`);
const WRONG_METHOD = problem('method_not_allowed', 'this route takes POST');
const WRONG_PATH = problem('route_not_found', `the routes are POST ${CREATE_PATH} and POST ${refreshPath('{id}')}`);

/** Mounts create and refresh, and answers whatever else has not been routed by then. */
export function mountMerchantRoutes(app: Express, simulation: Simulation): void {
  function receive(request: Request, response: Response, next: (error: unknown) => void): void {
    readBody(request, function handle(body): void {
      // A pipelined request waits for the answers before it, as HTTP asks of a POST. Only then does it get the socket.
      if (!response.socket && body !== 'never-arrived')
        return void response.once('socket', () => batched(() => handle(body)));
      try {
        if (simulation.isClosed) return;
        if (body === 'never-arrived') return void noteStray(request, 'body-never-arrived');
        const { path, headers } = request;
        const requestId = uniqueId('req');
        const scope = readCredential(headers.authorization);
        const call = {
          requestId,
          path,
          enrichmentId: path === CREATE_PATH ? null : (path.split('/').at(-2) as string),
          scope: scope ?? DEFAULT_SCOPE,
          hasValidCredential: scope !== null,
          key: (headers['idempotency-key'] as string | undefined) ?? null,
          bytes: body === 'too-large' ? null : body,
        };
        simulation.receive(call, new Delivery(response, requestId), headers);
      } catch (error) {
        next(error);
      }
    });
  }

  /** The query string is left out, since it may carry a credential. */
  function noteStray({ method, path, headers }: Request, reason: Stray['reason']): string {
    const requestId = uniqueId('req');
    const { workspace } = readCredential(headers.authorization) ?? DEFAULT_SCOPE;
    simulation.noteStray({ requestId, workspace, method, path: path.slice(0, 500), reason });
    return requestId;
  }

  app.post(CREATE_PATH, receive);
  app.post(REFRESH_ROUTE, receive);
  app.use((request, response) => {
    const isRoute = request.path === CREATE_PATH || REFRESH_ROUTE.test(request.path);
    const requestId = noteStray(request, isRoute ? 'wrong-method' : 'wrong-path');
    if (readCredential(request.headers.authorization) === null)
      return sendProblem(response, INVALID_CREDENTIAL, requestId);
    if (isRoute) response.setHeader('Allow', 'POST');
    sendProblem(response, isRoute ? WRONG_METHOD : WRONG_PATH, requestId);
  });
}
