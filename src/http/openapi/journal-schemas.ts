import * as z from 'zod';
import { POINTS } from '../../faults/fault.ts';
import { FAULT_NAMES } from '../../faults/list.ts';
import {
  type Attempt,
  type ClientSaw,
  type FaultEffect,
  type NoryoDid,
  STEPS,
  type Stray,
} from '../../journal/attempt.ts';
import { shapeOf } from './shape-of.ts';

export const route = z.enum(['create', 'refresh']);
export const environment = z.enum(['test', 'live']);
export const faultName = z.enum(FAULT_NAMES);
export const textOrNull = z.string().nullable();
export const time = z.string().meta({ format: 'date-time' });

const faultEffect = shapeOf<FaultEffect>()({
  fault: faultName,
  struckAs: z.string().describe('The fault and its options as --fault takes them, with nothing left to chance.'),
  ruleId: z.string(),
  point: z.enum(POINTS),
  effect: z.enum(['failed', 'refused', 'damaged', 'stalled', 'delayed', 'held', 'altered', 'killed']),
  signal: z.enum(['SIGKILL', 'SIGTERM']).optional(),
  delayMs: z.number(),
  reached: z.boolean().describe('False if the client had left by then.'),
});

const clientSaw = shapeOf<ClientSaw>()({
  outcome: z.enum(['answer', 'reset', 'closed', 'gave-up']),
  status: z.int().nullable().describe('Null if no headers were sent.'),
  code: textOrNull,
  replayed: z.boolean(),
  deduplicated: z.boolean(),
  fromGateway: z.boolean().describe("The answer was a gateway's page, even if its status was 200."),
  retryAfterMs: z.number().nullable(),
  body: z.string().describe('As much of it as was sent.'),
  afterMs: z.number(),
});

const noryoDid = shapeOf<NoryoDid>()({
  outcome: z.enum(['settled', 'replayed', 'deduplicated', 'refused', 'failed', 'dropped', 'cut', 'crashed']),
  code: textOrNull,
  detail: textOrNull,
  response: textOrNull.describe("The result's body, whether or not the client received it."),
  wireResponse: z.string().optional().describe('With a wire, the same in the shape in which it is sent.'),
  afterMs: z.number(),
});

export const attempt = shapeOf<Attempt>()({
  sequence: z.int(),
  requestId: z.string(),
  workspace: z.string(),
  environment,
  time,
  arrivedMs: z.number().describe("Real milliseconds since the simulator's process began."),
  clockMs: z.number().describe("Milliseconds since 1970, by the workspace's clock."),
  route,
  path: z.string(),
  key: textOrNull,
  enrichmentId: textOrNull.describe('For a refresh, the id of the result that it asks for.'),
  transactionId: textOrNull,
  descriptor: textOrNull,
  headers: z.record(z.string(), z.string()).describe('Without credentials and cookies. An unknown one is [hidden].'),
  body: z.string(),
  requestHash: z.string(),
  inputHash: textOrNull,
  state: z.enum(['running', 'waiting', 'held', 'hung', 'finished']),
  step: z.enum(STEPS),
  stepMs: z.record(z.enum(STEPS), z.number()),
  faults: z.array(faultName),
  effects: z.array(faultEffect),
  clientSaw: clientSaw.nullable().describe('Null until it has been answered or its connection has closed.'),
  noryoDid: noryoDid.nullable().describe('Null until it has been processed.'),
  replica: z.int().optional().describe('Only check sets it.'),
  service: z.string().optional().describe('Only check sets it.'),
  units: z.int().describe('What it added to the bill.'),
});

export const stray = shapeOf<Stray>()({
  sequence: z.int(),
  requestId: z.string(),
  workspace: z.string(),
  time,
  method: z.string(),
  path: z.string(),
  reason: z.enum(['wrong-path', 'wrong-method', 'body-never-arrived', 'unreadable-request', 'handshake-failed']),
  cause: z.string().optional(),
});
