import { expect, test } from 'vitest';
import { capped, filled, MIB } from './capped.ts';

test('a scenario may list 10,000 rules or steps, and a longer list is refused unread', async () => {
  const { control } = await capped();
  for (const body of [filled('{"steps":[', '{},', '{}]}'), filled('{"faults":[', '1,', '1]}')]) {
    expect((await control('POST', '/scenario', body)).json).toMatchObject({
      status: 400,
      detail: expect.stringContaining('The limit is 10000'),
    });
  }
});

test('a hung attempt keeps its text, and not what was parsed from it', async () => {
  const { control, create, memory } = await capped(['--fault', 'hang:times=always']);
  await control('GET', '/clock');
  const before = await memory();
  for (const key of 'abcde') create({ key, body: filled('{"descriptor":"A","x":[', '{},', '0]}') });
  expect((await control('GET', '/attempts?count=5&limit=0&wait=50s')).status).toBe(200);
  expect((await memory()) - before).toBeLessThan(5 * 4 * MIB);
});
