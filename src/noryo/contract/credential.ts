import type { Environment, Scope } from './backend.ts';
import { problem } from './problem.ts';

export const DEFAULT_WORKSPACE = 'default';
export const DEFAULT_SCOPE: Scope = { workspace: DEFAULT_WORKSPACE, environment: 'test' };
export const WORKSPACE_NAME = /^[A-Za-z0-9_-]{1,64}$/;
export const INVALID_CREDENTIAL = problem(
  'invalid_credential',
  'a simulator credential reads sim_test_<workspace> or sim_live_<workspace>, with 1 to 64 letters, digits, _ or -',
);

/** The scope that an Authorization header picks, or null if it is malformed. Real credentials go no further than here. */
export function readCredential(authorization: string | undefined): Scope | null {
  const token = /^bearer +(sim_.*)$/i.exec(authorization ?? '')?.[1];
  if (token === undefined) return DEFAULT_SCOPE;
  const [, environment, workspace = ''] = /^sim_(test|live)_(.*)$/.exec(token) ?? [];
  return WORKSPACE_NAME.test(workspace) ? { workspace, environment: environment as Environment } : null;
}

export function credentialFor({ workspace, environment }: Scope): string {
  return `sim_${environment}_${workspace}`;
}
