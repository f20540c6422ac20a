import type { IncomingMessage, ServerResponse } from 'node:http';

/** Opens a response to any web page. Returns true for a preflight, which is answered here and is no attempt. */
export function allowBrowsers({ method, headers }: IncomingMessage, response: ServerResponse): boolean {
  response.setHeader('Access-Control-Allow-Origin', '*');
  response.setHeader('Access-Control-Expose-Headers', 'Retry-After, Noryo-Request-Id, Noryo-Idempotency-Replayed');
  if (method !== 'OPTIONS' || !headers['access-control-request-method']) return false;
  response.writeHead(204, {
    'Access-Control-Allow-Methods': 'POST',
    'Access-Control-Allow-Headers': headers['access-control-request-headers'] ?? '',
    'Access-Control-Max-Age': '600',
  });
  response.end();
  return true;
}
