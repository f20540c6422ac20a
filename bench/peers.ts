import { execSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CREATE_PATH } from '../src/noryo/contract/call.ts';
import { packagePath } from '../src/package-root.ts';
import type { Recipe } from './servers.ts';

const PACKAGES = '@mockoon/cli@9.9.0 mountebank@2.9.1';
const FOLDER = packagePath('bench/.peers');

/** As long as one of the simulator's own answers. */
const ANSWER = JSON.stringify({
  id: 'enr_0000000000000000000000',
  revision: 1,
  external_transaction_id: '0000000000000-0000000000000-00000000',
  status: 'resolved',
  merchant: {
    name: 'Blue Bottle Coffee',
    category: 'coffee',
    website: 'bluebottlecoffee.com',
    intermediary: 'Square',
    confidence: 0.97,
  },
  resolved_at: '2026-10-01T00:00:00.000Z',
  deduplicated: false,
  deduplicated_by: null,
  billable: true,
  units: 1,
});

/** Installs the peers on first use. Each gives one canned answer, with templating and log files off. */
export function peers(): Record<'Mockoon' | 'mountebank' | 'node:http', Recipe> {
  if (!existsSync(join(FOLDER, 'node_modules/.package-lock.json'))) {
    console.log(`Installing ${PACKAGES} into bench/.peers`);
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(join(FOLDER, 'package.json'), '{}');
    execSync(`npm install --ignore-scripts --loglevel error ${PACKAGES}`, { cwd: FOLDER, stdio: 'inherit' });
  }
  return {
    Mockoon: mockoon,
    mountebank,
    'node:http': (port) => [packagePath('bench/bare-server.mjs'), String(port), ANSWER],
  };
}

function mockoon(port: number): string[] {
  const headers = [{ key: 'Content-Type', value: 'application/json' }];
  const response = {
    uuid: randomUUID(),
    statusCode: 200,
    body: ANSWER,
    headers,
    disableTemplating: true,
    default: true,
  };
  const route = {
    uuid: randomUUID(),
    type: 'http',
    method: 'post',
    endpoint: CREATE_PATH.slice(1),
    responses: [response],
  };
  const rootChildren = [{ type: 'route', uuid: route.uuid }];
  const environment = {
    uuid: randomUUID(),
    lastMigration: 33,
    name: 'bench',
    port,
    hostname: '127.0.0.1',
    cors: false,
  };
  const file = saved('mockoon.json', { ...environment, routes: [route], rootChildren });
  return [
    join(FOLDER, 'node_modules/@mockoon/cli/bin/run.js'),
    'start',
    '--data',
    file,
    '--disable-log-to-file',
    '--disable-admin-api',
  ];
}

function mountebank(port: number, adminPort: number): string[] {
  // Unless told otherwise, mountebank closes the connection after each answer.
  const is = {
    statusCode: 200,
    headers: { 'Content-Type': 'application/json', Connection: 'keep-alive' },
    body: ANSWER,
  };
  const stubs = [{ predicates: [{ equals: { method: 'POST', path: CREATE_PATH } }], responses: [{ is }] }];
  const file = saved('mountebank.json', { imposters: [{ protocol: 'http', host: '127.0.0.1', port, stubs }] });
  const flags = [
    '--host',
    '127.0.0.1',
    '--port',
    String(adminPort),
    '--loglevel',
    'error',
    '--nologfile',
    '--pidfile',
    join(FOLDER, 'mb.pid'),
  ];
  return [join(FOLDER, 'node_modules/mountebank/bin/mb'), 'start', '--configfile', file, ...flags];
}

function saved(name: string, value: object): string {
  writeFileSync(join(FOLDER, name), JSON.stringify(value));
  return join(FOLDER, name);
}
