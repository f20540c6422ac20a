import { InputError } from '../base/input/input-error.ts';
import { quoted } from '../base/input/printable.ts';
import { fields, text, validate } from '../base/input/schema.ts';
import { DEFAULT_WORKSPACE } from '../noryo/contract/credential.ts';
import { workspaceSchema } from '../server/control/endpoint.ts';
import { LOOPBACK_HOST, readControlToken } from '../server/http/control-guard.ts';
import { type HttpResult, httpCall } from '../server/http/http-call.ts';
import { ALL } from '../simulator/workspaces.ts';
import { createHandle } from './create-handle.ts';
import { Seeds } from './seeds.ts';
import type { Simulator } from './simulator.ts';
import { httpTransport, notASimulator, readAnswer } from './transport.ts';

const HEALTH_TIMEOUT_MS = 10_000;
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

export interface ConnectOptions {
  /** Default `default`. Give each parallel test its own. */
  workspace?: string;
  /** Needed if the simulator listens beyond loopback. Default: `NORYO_SIM_CONTROL_TOKEN`. */
  controlToken?: string;
}

const optionsSchema = fields({
  workspace: workspaceSchema.default(DEFAULT_WORKSPACE),
  controlToken: text().optional(),
});

/**
 * Drives a simulator that is already running, through its control API. Rejects if none answers.
 * @example
 * const sim = await connectSimulator('http://127.0.0.1:4820', { workspace: 'checkout-tests' });
 */
export async function connectSimulator(url: string | URL, options: ConnectOptions = {}): Promise<Simulator> {
  const { workspace, controlToken } = validate(optionsSchema, options);
  const given = originOf(String(url).trim());
  const token = readControlToken(controlToken);
  let origin = given;
  let health = await askHealth(origin);
  // The port answers plain HTTP too. Beyond loopback that would show the token to the network.
  if (UNTRUSTED.test(health.error?.code ?? '') && LOOPBACK_HOST.test(new URL(given).host)) {
    origin = `http://${new URL(given).hostname}:${new URL(given).port || 443}`;
    health = await askHealth(origin);
  }
  if (health.ending === 'answer' && !health.body.includes('noryo-sim')) throw notASimulator(origin);
  const { merchantUrl } = readAnswer(origin, health) as { merchantUrl?: string };
  const address = merchantUrl ? { url: onHostOf(given, merchantUrl), controlUrl: origin } : { url: given };
  const transport = httpTransport(origin, token);
  const seeds = new Seeds(transport);
  await Promise.all([seeds.refresh(ALL), seeds.refresh(workspace)]);
  return createHandle(address, workspace, transport, seeds);
}

function askHealth(origin: string): Promise<HttpResult> {
  return httpCall(`${origin}/_sim/health`, { method: 'GET', timeoutMs: HEALTH_TIMEOUT_MS });
}

/** A simulator knows its own port, but not the name by which we reach it. */
function onHostOf(origin: string, url: string): string {
  return Object.assign(new URL(url), { hostname: new URL(origin).hostname }).origin;
}

function originOf(url: string): string {
  const whole = url.includes('://') ? url : `http://${url}`;
  if (/^https?:\/\/(?!\d+$)/i.test(whole) && URL.canParse(whole)) return new URL(whole).origin;
  throw new InputError(`${quoted(url)} is not a URL. Give one like http://127.0.0.1:4820.`);
}
