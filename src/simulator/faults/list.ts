import type { Fault } from './fault.ts';
import { ambiguous500 } from './kinds/ambiguous-500.ts';
import { contention } from './kinds/contention.ts';
import { cutBody } from './kinds/cut-body.ts';
import { dropRequest } from './kinds/drop-request.ts';
import { dropResponse } from './kinds/drop-response.ts';
import { engineError } from './kinds/engine-error.ts';
import { engineNotFound } from './kinds/engine-not-found.ts';
import { enginePartial } from './kinds/engine-partial.ts';
import { gatewayError } from './kinds/gateway-error.ts';
import { hang } from './kinds/hang.ts';
import { hold } from './kinds/hold.ts';
import { kill } from './kinds/kill.ts';
import { rateLimit } from './kinds/rate-limit.ts';
import { refusal } from './kinds/refusal.ts';
import { refuseConnections } from './kinds/refuse-connections.ts';
import { settled500 } from './kinds/settled-500.ts';
import { slowEngine } from './kinds/slow-engine.ts';
import { slowRequest } from './kinds/slow-request.ts';
import { slowResponse } from './kinds/slow-response.ts';
import { slowSettlement } from './kinds/slow-settlement.ts';
import { stallBody } from './kinds/stall-body.ts';
import { stallConnection } from './kinds/stall-connection.ts';
import { trickleBody } from './kinds/trickle-body.ts';
import { unauthorized } from './kinds/unauthorized.ts';
import { unsettled500 } from './kinds/unsettled-500.ts';

/** Every fault, in the order of their points. Validation, types, `list`, OpenAPI and the UI all read this. */
export const FAULTS = [
  refuseConnections,
  stallConnection,
  slowRequest,
  dropRequest,
  unauthorized,
  rateLimit,
  refusal,
  engineError,
  slowEngine,
  enginePartial,
  engineNotFound,
  contention,
  slowSettlement,
  unsettled500,
  settled500,
  ambiguous500,
  slowResponse,
  dropResponse,
  hang,
  cutBody,
  stallBody,
  trickleBody,
  gatewayError,
  hold,
  kill,
] as const;

export type FaultName = (typeof FAULTS)[number]['name'];
export const FAULT_NAMES: FaultName[] = FAULTS.map(({ name }) => name);

export function faultNamed(name: FaultName): Fault {
  return FAULTS[FAULT_NAMES.indexOf(name)] as Fault;
}
