import { orNull } from '../base/common/or-null.ts';
import { InputError } from '../base/input/input-error.ts';
import { ownCommand } from '../base/input/own-command.ts';
import { printable } from '../base/input/printable.ts';
import type { EndpointInput } from '../server/control/endpoint.ts';
import { ENDPOINTS, type EndpointName, type ResultOf } from '../server/control/endpoints.ts';
import { type HttpResult, httpCall } from '../server/http/http-call.ts';
import type { Simulation } from '../simulator/simulation.ts';

/** How a handle reaches its simulator. */
export type Transport = <Name extends EndpointName>(name: Name, input: EndpointInput) => Promise<ResultOf<Name>>;

export function directTransport(simulation: Simulation): Transport {
  return async (name, input) => {
    if (simulation.isClosed) throw new InputError('this simulator has been closed. Start another.');
    return snapshot(await ENDPOINTS[name].perform(simulation, input)) as ResultOf<typeof name>;
  };
}

/** The copy that JSON over HTTP would give. It shares the strings, which make up most of a large journal. */
function snapshot(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(snapshot);
  if (typeof value !== 'object' || value === null) return value;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([name, member]) => [name, snapshot(member)]));
}

export function httpTransport(origin: string, controlToken: string | undefined): Transport {
  const headers: Record<string, string> = controlToken ? { Authorization: `Bearer ${controlToken}` } : {};
  return async (name, { id = '', query = {}, body }) => {
    const { method, path } = ENDPOINTS[name];
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(given.map(([field, value]): [string, string] => [field, String(value)]));
    const url = `${origin}/_sim${path.replace('{id}', encodeURIComponent(id))}?${search}`;
    const result = await httpCall(url, { method, headers, body: JSON.stringify(body) });
    return readAnswer(origin, result) as ResultOf<typeof name>;
  };
}

export function readAnswer(origin: string, { ending, status, body, error }: HttpResult): unknown {
  if (ending !== 'answer') {
    const cause = printable(error?.code ?? error?.message ?? 'no answer');
    throw new InputError(
      `cannot reach a simulator at ${origin} (${cause}). Check the URL, or start one with: ${ownCommand()}`,
    );
  }
  const answer: Record<string, unknown> | null = orNull(() => JSON.parse(body));
  if (answer && status !== null && status < 300) return answer;
  if (typeof answer?.detail !== 'string') throw notASimulator(origin);
  throw new InputError(printable(answer.detail), { status: status ?? undefined, code: String(answer.code) });
}

export function notASimulator(origin: string): InputError {
  return new InputError(`what answers at ${origin} is not noryo-sim. Check the URL.`);
}
