import type { IncomingMessage } from 'node:http';
import getRawBody from 'raw-body';
import { MAX_BODY_BYTES } from '../contract/json-body.ts';
import { batched } from '../time/batched.ts';

export type Body = Buffer | 'too-large' | 'never-arrived';

/** The raw bytes: `express.json` would take an empty body for `{}`, and accept text that is not UTF-8. */
export function readBody(request: IncomingMessage, done: (body: Body) => void): void {
  function giveUp(reason: Exclude<Body, Buffer>): void {
    // The rest is thrown away as it comes, so that a client which is still sending gets to read the refusal.
    request.resume();
    done(reason);
  }
  const length = request.headers['content-length'];
  // raw-body would report this through process.nextTick, which Jest's fake timers stop.
  if (Number(length) > MAX_BODY_BYTES) giveUp('too-large');
  else {
    getRawBody(request, { limit: MAX_BODY_BYTES, length }, (error, bytes) => {
      if (error) giveUp(error.type === 'entity.too.large' ? 'too-large' : 'never-arrived');
      else batched(() => done(bytes));
    });
  }
}
