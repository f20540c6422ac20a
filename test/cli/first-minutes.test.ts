import { expect, test } from 'vitest';
import { SUITES } from '../../src/check/trials/list.ts';
import { cli, folderFor } from '../support/cli.ts';

test.concurrent('list has every trial that --scenario and --skip take', async () => {
  const names = ['happy-path', ...Object.values(SUITES).flatMap(({ trials }) => trials.map(({ name }) => name))];
  expect(JSON.parse((await cli(['list', '--json'])).stdout).trials.map(({ name }) => name)).toEqual(names);
  expect((await cli(['list'])).stdout).toMatch(/Trials in recovery.*\n +outage +Every call gets a 503/);
});

test.concurrent("check's help begins with the options that a beginner needs", async () => {
  const flags = (await cli(['check', '--help'])).stdout.match(/(?<=^ {2})--[\w-]+/gm);
  expect(flags.slice(0, 6)).toEqual(['--suite', '--results', '--no-results', '--html', '--jobs', '--config']);
});

test.concurrent('a file that is not found says where it was looked for', async (context) => {
  const cwd = folderFor(context);
  const { stderr } = await cli(['check', '--merchants', 'shops.csv', '--', 'node'], { cwd });
  expect(stderr).toMatch(/cannot read shops\.csv: there is no such file.*current folder is .*noryo-sim-/);
});
