import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unpacked } from '../../report/support.ts';
import { cli, scratchFolder } from '../../support/cli.ts';
import { COFFEE, CREATE } from '../../support/simulator.ts';
import { capped } from './capped.ts';

test('the files of a long journal show its last finding, in a heap too small for the journal', async () => {
  const { url, control, create, flood } = await capped();
  await control('PATCH', '/settings', { journalLimit: 100_000 });
  await flood(30_000, (index) => ({
    path: CREATE,
    headers: { 'Idempotency-Key': `k${index}` },
    body: JSON.stringify({ ...COFFEE, descriptor: `SHOP ${index}`, external_transaction_id: `tx-${index}` }),
  }));
  await control('POST', '/faults', { fault: 'settled-500' });
  for (const key of ['late-1', 'late-2']) await create({ key, fields: { descriptor: 'LATE SHOP' } });

  const folder = scratchFolder();
  const [html, markdown] = [join(folder, 'report.html'), join(folder, 'report.md')];
  const env = { NODE_OPTIONS: '--max-old-space-size=96' };
  const report = await cli(['report', '--url', url, '--html', html, '--markdown', markdown], { env });
  expect(report).toMatchObject({ exitCode: 1, stderr: '' });
  const page = readFileSync(html, 'utf8');
  expect(page).toContain('&quot;LATE SHOP&quot; was billed twice.');
  expect(page).toContain('The page holds 10000 of the 30002,');
  expect(JSON.parse(unpacked(page)).at(-1).key).toBe('late-2');
  expect(readFileSync(markdown, 'utf8')).toContain('idempotency-key: late-2');
});
