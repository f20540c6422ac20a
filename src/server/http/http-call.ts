import { request as httpRequest, type IncomingHttpHeaders } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { after } from '../../base/time/real-time.ts';

export interface HttpCall {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** Covers the whole answer, body included. */
  timeoutMs?: number;
}

export interface HttpResult {
  ending: 'answer' | 'timeout' | 'dead-connection';
  /** Null if no headers arrived. */
  status: number | null;
  headers: IncomingHttpHeaders;
  /** As much as arrived. */
  body: string;
  error?: NodeJS.ErrnoException;
}

/**
 * One request on a connection of its own. It never retries, and a failure is a result.
 * It avoids fetch, which users' tests mock and which refuses some ports.
 */
export function httpCall(
  url: string,
  { method = 'POST', headers = {}, body, timeoutMs }: HttpCall,
): Promise<HttpResult> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let head: Pick<HttpResult, 'status' | 'headers'> = { status: null, headers: {} };
    const end = (ending: HttpResult['ending'], error?: Error): void => {
      cancelTimer?.();
      resolve({ ending, ...head, body: Buffer.concat(chunks).toString(), error });
      request.destroy();
    };
    const request = (url.startsWith('https:') ? httpsRequest : httpRequest)(
      url,
      { method, headers, agent: false },
      (response) => {
        head = { status: response.statusCode ?? null, headers: response.headers };
        response.on('data', (chunk) => chunks.push(chunk));
        response.on('end', () => end('answer'));
        response.on('error', (error) => end('dead-connection', error));
      },
    );
    const cancelTimer = timeoutMs === undefined ? null : after(timeoutMs, () => end('timeout'));
    request.on('error', (error) => end('dead-connection', error));
    // As bytes: given text, Node would write the headers as UTF-8 along with it.
    request.end(body === undefined ? undefined : Buffer.from(body));
  });
}
