import type { NextFunction, Request, Response } from 'express';

/** Opens the routes behind it to any web page. A preflight is answered here, and is no request of the client's own. */
export function allowBrowsers(request: Request, response: Response, next: NextFunction): void {
  response.setHeader('Access-Control-Allow-Origin', '*');
  response.setHeader('Access-Control-Expose-Headers', 'Retry-After, Noryo-Request-Id, Noryo-Idempotency-Replayed');
  if (request.method !== 'OPTIONS' || !request.headers['access-control-request-method']) {
    next();
    return;
  }
  response.writeHead(204, {
    'Access-Control-Allow-Methods': 'POST',
    'Access-Control-Allow-Headers': request.headers['access-control-request-headers'] ?? '',
    'Access-Control-Max-Age': '600',
  });
  response.end();
}
