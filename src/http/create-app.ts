import express, { type Express, type NextFunction, type Request, type Response } from 'express';
import { uniqueId } from '../chance/unique-id.ts';
import { InputError } from '../input/input-error.ts';
import type { Simulation } from '../simulator/simulation.ts';
import { simulatorError } from '../simulator/simulator-error.ts';
import { checkAccess, type Guard } from './control-guard.ts';
import { allowBrowsers } from './cors.ts';
import { sendProblem } from './delivery.ts';
import { mountMerchantRoutes } from './merchant-routes.ts';

export function createApp(simulation: Simulation, guard: Guard, cors: boolean): Express {
  return appWith(simulation, guard, {}, (app) => {
    if (cors) app.use(allowBrowsers);
    mountMerchantRoutes(app, simulation);
  });
}

/** The control API alone. Its health route says where the Merchant API is. */
export function createControlApp(simulation: Simulation, guard: Guard, merchantUrl: string): Express {
  return appWith(simulation, guard, { merchantUrl }, (app) =>
    app.use(() => {
      const message = `this port serves only the control API, below /_sim. The Merchant API is at ${merchantUrl}.`;
      throw new InputError(message, { status: 404, code: 'route_not_found' });
    }),
  );
}

function appWith(simulation: Simulation, guard: Guard, health: object, mountRest: (app: Express) => void): Express {
  const app = express();
  // A path that is wrong by a capital or a slash may well be wrong at Noryo.
  app.enable('case sensitive routing').enable('strict routing').disable('x-powered-by').disable('etag');

  app.use('/_sim', async (request, response) => {
    if (request.path === '/health' && ['GET', 'HEAD'].includes(request.method))
      return void response.json({ status: 'ok', name: 'noryo-sim', ...health });
    checkAccess(request.headers, guard);
    // Loaded on first use: its validators and YAML would otherwise delay every launch.
    const { answerControlCall } = await import('./control-api.ts');
    await answerControlCall(simulation, request, response);
  });
  mountRest(app);

  app.use((error: unknown, _request: Request, response: Response, _next: NextFunction) => {
    const problem = simulatorError(error);
    if (problem.status >= 500) simulation.onCrash(error);
    if (!response.headersSent) sendProblem(response, problem, uniqueId('req'));
  });
  return app;
}
