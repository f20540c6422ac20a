import * as z from 'zod';
import { quoted } from '../../base/input/printable.ts';
import { fields, text, validate } from '../../base/input/schema.ts';
import { DEFAULT_WORKSPACE, WORKSPACE_NAME } from '../../noryo/contract/credential.ts';
import type { Simulation } from '../../simulator/simulation.ts';
import { ALL } from '../../simulator/workspaces.ts';
import { Controls } from './controls.ts';

export const workspaceSchema = text().refine((name) => name === ALL || WORKSPACE_NAME.test(name), {
  error: ({ input }) => `${quoted(input)} is no workspace. Use 1 to 64 letters, digits, _ or -, or * for all.`,
});

/** What a caller gave, not yet validated. */
export interface EndpointInput {
  id?: string;
  query?: Record<string, unknown>;
  body?: unknown;
  /** Aborts when the caller leaves. */
  signal?: AbortSignal;
}

/** One thing that can be asked of a simulator. It is a control route, an entry in OpenAPI and a library call. */
export interface Endpoint<Result = unknown> {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** Below `/_sim`. `{id}` stands for a rule's id. */
  path: string;
  status: 200 | 201;
  summary: string;
  query: z.ZodType;
  body?: z.ZodType;
  perform(simulation: Simulation, input: EndpointInput): Promise<Result>;
}

interface Definition<Query extends z.ZodRawShape, Body extends z.ZodType, Result> {
  route: `${Endpoint['method']} /${string}`;
  status?: 201;
  summary: string;
  query?: Query;
  body?: Body;
  run(controls: Controls, input: { id: string; query: z.output<z.ZodObject<Query>>; body: z.output<Body> }): Result;
}

const noBody = z.optional(fields({}));

export function endpoint<Query extends z.ZodRawShape, Body extends z.ZodType, Result>(
  definition: Definition<Query, Body, Result>,
): Endpoint<Awaited<Result>> {
  const { route, status = 200, summary, body, run } = definition;
  const [method, path] = route.split(' ') as [Endpoint['method'], string];
  const workspace = workspaceSchema.default(DEFAULT_WORKSPACE).describe('A workspace, or * for all.');
  const query = fields({ workspace, ...definition.query });

  async function perform(simulation: Simulation, input: EndpointInput): Promise<Awaited<Result>> {
    const { workspace: selector, ...given } = validate(query, input.query ?? {}) as { workspace: string };
    // An unexpected body is refused: ignoring {"workspace": "a"} on /reset would reset the default workspace.
    const checkedBody = validate(body ?? noBody, input.body) as z.output<Body>;
    const controls = new Controls(simulation, selector, input.signal);
    const result = await run(controls, {
      id: input.id ?? '',
      query: given as z.output<z.ZodObject<Query>>,
      body: checkedBody,
    });
    // A change may close or open the port, and a verdict means nothing if the port has been lost.
    if (method !== 'GET' || path === '/report') await simulation.portSettled();
    return result;
  }
  return { method, path, status, summary, query, body, perform };
}
