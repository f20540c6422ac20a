import { shortened } from '../../base/common/phrases.ts';
import { detached } from '../../base/input/detached.ts';

/** Stands for a value that may be a credential. */
export const HIDDEN = '[hidden]';

const MAX_HEADERS = 32;
const MAX_NAME_LENGTH = 64;
const MAX_VALUE_LENGTH = 256;
const LEFT_OUT = new Set(['authorization', 'proxy-authorization', 'cookie']);
/** A credential can travel under any name, so a value is kept only if its name is known to be harmless. */
const HARMLESS =
  /^(host|connection|user-agent|expect|traceparent|transfer-encoding|sec-fetch-mode|accept(-encoding|-language)?|content-(type|length|encoding))$|idempoten|(request|correlation|transaction)[-_]?id$|(attempt|retry-count)$/;

export type ReceivedHeaders = Readonly<Record<string, string | string[] | undefined>>;

/** What the journal keeps of a request's headers, whose names are in lower case. */
export function keptHeaders(received: ReceivedHeaders): Record<string, string> {
  const kept: Record<string, string> = {};
  let count = 0;
  for (const name in received) {
    if (LEFT_OUT.has(name) || name.length > MAX_NAME_LENGTH) continue;
    const value = HARMLESS.test(name) ? String(received[name]) : HIDDEN;
    kept[name] = value.length > MAX_VALUE_LENGTH ? detached(shortened(value, MAX_VALUE_LENGTH)) : value;
    if (++count === MAX_HEADERS) break;
  }
  return kept;
}

/** Roughly. A header's characters take a byte each, and its entry some more. */
export function bytesOfHeaders(headers: Record<string, string>): number {
  let bytes = 0;
  for (const name in headers) bytes += 32 + name.length + (headers[name] as string).length;
  return bytes;
}
