import type { IncomingMessage } from 'node:http';
import { batched } from '../../base/time/batched.ts';
import { MAX_BODY_BYTES } from '../../noryo/contract/json-body.ts';

export type Body = Buffer | 'too-large' | 'never-arrived';

/** The raw bytes: `express.json` would take an empty body for `{}`, and accept text that is not UTF-8. */
export function readBody(request: IncomingMessage, done: (body: Body) => void): void {
  let chunks: Buffer[] | null = [];
  let length = 0;
  function finish(body: Body): void {
    if (!chunks) return;
    chunks = null;
    batched(() => done(body));
  }
  // Past the limit the rest is still read, and thrown away, so that a client which is sending gets to read the refusal.
  request.on('data', (chunk: Buffer) => {
    length += chunk.length;
    if (length > MAX_BODY_BYTES) finish('too-large');
    chunks?.push(chunk);
  });
  request.on('end', () => chunks && finish(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)));
  request.on('close', () => finish('never-arrived'));
  if (request.destroyed) finish('never-arrived');
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) finish('too-large');
}
