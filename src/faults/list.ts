import { ambiguous500 } from './ambiguous-500.ts';
import { contention } from './contention.ts';
import { cutBody } from './cut-body.ts';
import { dropRequest } from './drop-request.ts';
import { dropResponse } from './drop-response.ts';
import { engineError } from './engine-error.ts';
import { engineNotFound } from './engine-not-found.ts';
import { enginePartial } from './engine-partial.ts';
import type { Fault } from './fault.ts';
import { gatewayError } from './gateway-error.ts';
import { hang } from './hang.ts';
import { hold } from './hold.ts';
import { refusal } from './refusal.ts';
import { settled500 } from './settled-500.ts';
import { slowEngine } from './slow-engine.ts';
import { slowRequest } from './slow-request.ts';
import { slowResponse } from './slow-response.ts';
import { slowSettlement } from './slow-settlement.ts';
import { stallBody } from './stall-body.ts';
import { unsettled500 } from './unsettled-500.ts';

/** Every fault, in the order of their points. Validation, types, `list`, OpenAPI and the UI all read this. */
export const FAULTS = [
  slowRequest,
  dropRequest,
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
  gatewayError,
  hold,
] as const;

export type FaultName = (typeof FAULTS)[number]['name'];
export const FAULT_NAMES: FaultName[] = FAULTS.map(({ name }) => name);

export function faultNamed(name: FaultName): Fault {
  return FAULTS[FAULT_NAMES.indexOf(name)] as Fault;
}
