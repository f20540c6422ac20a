import { TextDecoder } from 'node:util';
import express, { type Express, type NextFunction, type Request, type Response } from 'express';
import { InputError, messageOf } from '../../base/input/input-error.ts';
import { unknownName } from '../../base/input/names.ts';
import type { Simulation } from '../../simulator/simulation.ts';
import type { Endpoint } from '../control/endpoint.ts';
import { ENDPOINTS } from '../control/endpoints.ts';
import { checkAccess, type Guard } from './control-guard.ts';
import { sendError } from './delivery.ts';
import { type Body, readBody } from './read-body.ts';
import { sendJson } from './send-json.ts';

const ROUTES = Object.values<Endpoint>(ENDPOINTS).map((endpoint) => ({
  endpoint,
  pattern: new RegExp(`^${endpoint.path.replace('{id}', '([^/]+)')}/?$`, 'i'),
}));
const PATHS = [...new Set(ROUTES.map(({ endpoint }) => endpoint.path)), '/health', '/openapi.json'];

/** Answers whatever is below `/_sim`. */
export function createControlApp(simulation: Simulation, guard: Guard): Express {
  const app = express().disable('x-powered-by').disable('etag');
  app.use('/_sim', (request, response) => {
    checkAccess(request.headers, guard);
    return answerControlCall(simulation, request, response);
  });
  app.use((error: unknown, _request: Request, response: Response, _next: NextFunction) =>
    sendError(simulation, response, error),
  );
  return app;
}

async function answerControlCall(simulation: Simulation, request: Request, response: Response): Promise<void> {
  const { path } = request;
  // Node leaves the body out of the answer to a HEAD.
  const method = request.method === 'HEAD' ? 'GET' : request.method;
  if (method === 'GET' && path === '/openapi.json') {
    return void response.json((await import('../openapi/control-document.ts')).controlDocument());
  }

  const routes = ROUTES.filter(({ pattern }) => pattern.test(path));
  const route = routes.find(({ endpoint }) => endpoint.method === method);
  if (!route) {
    if (routes.length === 0 && !PATHS.includes(path)) {
      throw new InputError(unknownName('control route', path, PATHS), { status: 404, code: 'route_not_found' });
    }
    const allowed = routes.map(({ endpoint }) => endpoint.method).join(', ') || 'GET';
    response.setHeader('Allow', allowed);
    throw new InputError(`this route takes ${allowed}.`, { status: 405, code: 'method_not_allowed' });
  }

  const signal = whenCallerLeaves(request, response);
  const body = parseBody(await new Promise<Body>((resolve) => readBody(request, resolve)));
  const input = { id: route.pattern.exec(path)?.[1], query: request.query, body, signal };
  const result = await route.endpoint.perform(simulation, input);
  response.status(route.endpoint.status);
  if (typeof result === 'string') response.type('text/plain').send(`${result}\n`);
  else await sendJson(response, result as object);
}

/** Aborts when the caller leaves. A half-close looks the same, so that caller gets an error that explains it. */
function whenCallerLeaves({ socket }: Request, response: Response): AbortSignal {
  const caller = new AbortController();
  const leave = (): void => caller.abort(new InputError('the caller closed its side of the connection during a wait.'));
  if (socket.readableEnded || socket.destroyed) leave();
  socket.once('end', leave);
  response.once('close', () => {
    socket.off('end', leave);
    if (!response.writableFinished) leave();
  });
  return caller.signal;
}

/** JSON whatever the Content-Type, since `curl -d` calls it a form. */
function parseBody(body: Body): unknown {
  if (body === 'too-large') throw new InputError('the body is over 1 MiB.', { status: 413, code: 'payload_too_large' });
  if (body === 'never-arrived') throw new InputError('the body never arrived.');
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(body);
    return text.trim() === '' ? undefined : JSON.parse(text);
  } catch (error) {
    throw new InputError(`the body is not valid JSON: ${messageOf(error)}`);
  }
}
