import express, { type Express, type NextFunction, type Request, type Response } from 'express';
import { uniqueId } from '../chance/unique-id.ts';
import type { Simulation } from '../simulator/simulation.ts';
import { simulatorError } from '../simulator/simulator-error.ts';
import { checkAccess, type Guard } from './control-guard.ts';
import { allowBrowsers } from './cors.ts';
import { sendProblem } from './delivery.ts';
import { mountMerchantRoutes } from './merchant-routes.ts';

export function createApp(simulation: Simulation, guard: Guard, cors: boolean): Express {
  const app = express();
  // A path that is wrong by a capital or a slash may well be wrong at Noryo.
  app.enable('case sensitive routing').enable('strict routing').disable('x-powered-by').disable('etag');

  app.use('/_sim', async (request, response) => {
    if (request.path === '/health' && ['GET', 'HEAD'].includes(request.method))
      return void response.json({ status: 'ok', name: 'noryo-sim' });
    checkAccess(request.headers, guard);
    // Loaded on first use: its validators and YAML would otherwise delay every launch.
    const { answerControlCall } = await import('./control-api.ts');
    await answerControlCall(simulation, request, response);
  });
  if (cors) app.use(allowBrowsers);
  mountMerchantRoutes(app, simulation);

  app.use((error: unknown, _request: Request, response: Response, _next: NextFunction) => {
    const problem = simulatorError(error);
    if (problem.status >= 500) simulation.onCrash(error);
    if (!response.headersSent) sendProblem(response, problem, uniqueId('req'));
  });
  return app;
}
