import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { InputError } from '../../base/input/input-error.ts';
import type { Simulation } from '../../simulator/simulation.ts';
import type { Guard } from './control-guard.ts';
import { allowBrowsers } from './cors.ts';
import { sendError } from './delivery.ts';
import { answerMerchantCall } from './merchant-routes.ts';

type PathListener = (path: string, request: IncomingMessage, response: ServerResponse) => void;

/** Both APIs. The Merchant API's two routes skip express, which would double the time of a launch. */
export function mainRoutes(simulation: Simulation, guard: Guard, cors: boolean): RequestListener {
  return withControlApi(simulation, guard, {}, (path, request, response) => {
    const isAnswered = cors && allowBrowsers(request, response);
    if (!isAnswered) answerMerchantCall(simulation, path, request, response);
  });
}

/** The control API alone. Its health route says where the Merchant API is. */
export function controlRoutes(simulation: Simulation, guard: Guard, merchantUrl: string): RequestListener {
  return withControlApi(simulation, guard, { merchantUrl }, () => {
    const message = `this port serves only the control API, below /_sim. The Merchant API is at ${merchantUrl}.`;
    throw new InputError(message, { status: 404, code: 'route_not_found' });
  });
}

function withControlApi(simulation: Simulation, guard: Guard, health: object, rest: PathListener): RequestListener {
  let controlApp: Promise<RequestListener> | undefined;
  return (request, response) => {
    const fail = (error: unknown): void => sendError(simulation, response, error);
    const path = pathOf(request.url ?? '');
    try {
      if (path !== '/_sim' && !path.startsWith('/_sim/')) return rest(path, request, response);
    } catch (error) {
      return fail(error);
    }
    if (path === '/_sim/health' && (request.method === 'GET' || request.method === 'HEAD')) {
      response.setHeader('Content-Type', 'application/json; charset=utf-8');
      return void response.end(JSON.stringify({ status: 'ok', name: 'noryo-sim', ...health }));
    }
    // Loaded on first use: express, the validators and YAML would otherwise delay every launch.
    controlApp ??= import('./control-api.ts').then(({ createControlApp }) => createControlApp(simulation, guard));
    controlApp.then((app) => app(request, response)).catch(fail);
  };
}

/** The path is not normalised, because Noryo may well refuse a wrong capital or an extra slash. */
function pathOf(target: string): string {
  // A client that takes us for its proxy sends a whole URL.
  const path = target.startsWith('/') ? target : target.replace(/^\w+:\/\/[^/?#]*/, '');
  const end = path.search(/[?#]/);
  return (end < 0 ? path : path.slice(0, end)) || '/';
}
