import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { InputError } from '../../base/input/input-error.ts';

export interface Guard {
  token: string | undefined;
  isExposed: boolean;
}

export const LOOPBACK_HOST = /^(localhost\.?|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;

/** Throws unless the request may drive the simulator. */
export function checkAccess(
  { origin, host = '', authorization }: IncomingHttpHeaders,
  { token, isExposed }: Guard,
): void {
  if (origin !== undefined) throw forbidden('a web page may not use the control API. Send no Origin header.');
  if (token !== undefined && bears(authorization, token)) return;
  // A page can reach loopback under a name of its own, by DNS rebinding, and then sends no Origin with a GET.
  if (!LOOPBACK_HOST.test(host)) {
    throw forbidden('the Host is not loopback. Use 127.0.0.1, or send "Authorization: Bearer <control token>".');
  }
  if (isExposed) {
    const message =
      'this simulator listens beyond loopback, so it needs its control token. Set NORYO_SIM_CONTROL_TOKEN, or send "Authorization: Bearer <control token>".';
    throw new InputError(message, { status: 401, code: 'control_token_required' });
  }
}

/** The token given, or else the one in the environment. */
export function readControlToken(given: string | undefined): string | undefined {
  const token = (given ?? process.env.NORYO_SIM_CONTROL_TOKEN)?.trim() || undefined;
  if (token === undefined || /^[\x21-\x7e]+$/.test(token)) return token;
  throw new InputError('the control token goes in a header, so use visible ASCII characters and no spaces.');
}

function bears(authorization: string | undefined, token: string): boolean {
  const given = /^bearer +(.*)$/i.exec(authorization ?? '')?.[1] ?? '';
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', token, 'buffer'));
}

function forbidden(message: string): InputError {
  return new InputError(message, { status: 403, code: 'forbidden' });
}
