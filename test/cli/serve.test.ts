import { expect, test } from 'vitest';
import { cli, serve } from '../support/cli.ts';
import { client } from '../support/simulator.ts';

test('--json says where it listens once start-up rules are armed, then prints each attempt and stray', async () => {
  const server = await serve(['--seed', '7', '--scenario', 'settled-500', '--fault', 'gateway-error']);
  expect(server.listening).toEqual({
    event: 'listening',
    url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:[1-9]\d*$/),
    seed: 7,
  });
  await server.create({ key: 'k' });
  await server.create({ key: 'k' });
  await server.send('/nowhere');
  expect([await server.nextLine(), await server.nextLine(), await server.nextLine()]).toMatchObject([
    { event: 'attempt', clientSaw: { status: 500 }, noryoDid: { outcome: 'settled' }, units: 1 },
    { event: 'attempt', clientSaw: { status: 502 }, noryoDid: { outcome: 'replayed' } },
    { event: 'stray', path: '/nowhere' },
  ]);
});

test.each([
  [[], 2],
  [['--quiet'], 1],
])('with no terminal and %j it prints %i plain lines, in which text stays text', async (flags, count) => {
  const child = cli(['--port', '0', '--fault', 'settled-500', ...flags]);
  const first = await new Promise((resolve) => child.stdout.once('data', resolve));
  await client({ url: /http:\S+/.exec(first)[0] }).create({ id: '\u001b[2J\nx' });
  child.kill();
  const lines = (await child).stdout.split('\n');
  expect(lines).toEqual(
    [
      expect.stringMatching(/^noryo-sim listening on http:\S+ {2}seed \d+$/),
      expect.stringContaining('id \\x1b[2J\\nx  client saw 500 internal_error  Noryo: settled, 1 unit  [settled-500]'),
    ].slice(0, count),
  );
});
