import { expect, test } from 'vitest';
import { Journal } from '../../src/simulator/journal/journal.ts';
import { simulator } from '../support/simulator.ts';

test('the journal keeps headers, but no credential under any name', async () => {
  const sim = await simulator();
  const secrets = { Cookie: 'a=s3cret', 'Proxy-Authorization': 's3cret', 'X-Api-Key': 's3cret', 'X-Ours': 's3cret' };
  await sim.create({ key: 'k', credential: 's3cret', headers: { ...secrets, 'User-Agent': 'sync/1' } });
  const [attempt] = await sim.attempts();
  expect(attempt.headers).toMatchObject({ 'idempotency-key': 'k', 'user-agent': 'sync/1', 'x-ours': '[hidden]' });
  expect(JSON.stringify(attempt)).not.toMatch(/s3cret|cookie|authorization/);
});

test("headers are bounded, and count towards the journal's bytes", async () => {
  const sim = await simulator();
  const many = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`x-${index}`, 'v']));
  await sim.create({ key: 'k', headers: { 'User-Agent': 'u'.repeat(5000), ...many } });
  const [attempt] = await sim.attempts();
  expect(Object.keys(attempt.headers)).toHaveLength(32);
  expect(attempt.headers['user-agent']).toHaveLength(256);

  const [withHeaders, without] = [new Journal(), new Journal()];
  withHeaders.add(attempt);
  without.add({ ...attempt, headers: {} });
  expect(withHeaders.bytes - without.bytes).toBeGreaterThan(JSON.stringify(attempt.headers).length);
});
