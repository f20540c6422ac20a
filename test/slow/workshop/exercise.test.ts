import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, test } from 'vitest';
import { SUITES } from '../../../src/check/trials/list.ts';
import { findLanguage } from '../../../src/workshop/languages.ts';
import { cli, folderFor, OWN_SESSION } from '../../support/cli.ts';
import { IS_THOROUGH } from '../../support/thorough.ts';

/** Java compiles the client at every launch, which costs less without its optimiser. */
const ENV = { JDK_JAVA_OPTIONS: '-XX:TieredStopAtLevel=1' };

const MISSPELT_ID = ['external_transaction_id', 'external_transactionId'];
const NO_RETRY_AFTER = [/(?<=['"])Retry-After(?=['"])/, 'Retry-Later'];
const NO_REFUSAL = [/status < 500/, 'status < 400'];

/** Each flaw: the trial that shows it, the mistake, and the edit that puts it back into each language's solution. */
const FLAWS = [
  { flaw: 'a misspelt transaction id', trial: 'reimport', mistake: 'one-identifier', edit: MISSPELT_ID },
  { flaw: 'no wait for Retry-After', trial: 'contention', mistake: 'retry-after-ignored', edit: NO_RETRY_AFTER },
  { flaw: 'a retried refusal', trial: 'refusal', mistake: 'retried-refusal', edit: NO_REFUSAL },
  {
    flaw: 'a new key for each attempt',
    trial: 'settled-500',
    mistake: 'key-changed',
    js: ['await send(key,', 'await send(randomUUID(),'],
    python: ['= send(key,', '= send(str(uuid.uuid4()),'],
    java: ['request(key,', 'request(UUID.randomUUID().toString(),'],
    go: [':= send(key,', ':= send(key+newKey(),'],
  },
  {
    flaw: 'no timeout',
    trial: 'hang',
    mistake: 'no-timeout',
    js: ['signal: AbortSignal.timeout(TIMEOUT_MS),', ''],
    python: [', timeout=TIMEOUT_S', ''],
    java: ['TimeUnit.MILLISECONDS', 'TimeUnit.DAYS'],
    go: ['Timeout: 2 * time.Second', ''],
  },
];

/** The solutions are one program in four languages. These trials are where a language's own library shows. */
const FEW_TRIALS = ['contention', 'cut-body', 'stall-body', 'refusal'];
const only = (trials) => trials.map((trial) => `--scenario ${trial}`).join(' ');

/** Writes the exercise, and gives the commands of its README to paste into a shell. */
async function exercise(name, context) {
  const cwd = folderFor(context);
  const { client, solution } = findLanguage(name);
  const { stdout } = await cli(['workshop', 'init', cwd, '--language', name]);
  const read = (file) => readFileSync(join(cwd, file), 'utf8');
  const [demonstrate, check] = read('README.md').match(/(?<=```sh\n).*/g);
  context.expect(stdout).toContain(check);
  return {
    commands: { demonstrate, check },
    solution: read(solution),
    writeClient: (source) => writeFileSync(join(cwd, client), source),
    async paste(command, flags = '') {
      const line = command.replace(' -- ', ` --json ${flags} -- `);
      const { exitCode, stdout } = await execa(line, {
        shell: true,
        cwd,
        env: ENV,
        reject: false,
        stdin: 'ignore',
        ...OWN_SESSION,
      });
      const { trials } = JSON.parse(stdout);
      return { exitCode, trials, mistakes: trials.flatMap(({ findings }) => findings.map(({ mistake }) => mistake)) };
    },
  };
}

describe.each(['js', 'python', 'java', 'go'])('the exercise in %s', (name) => {
  const isInFull = name === 'js' || IS_THOROUGH;

  test('the starter pays four units for three rows, and fails', async (context) => {
    const { commands, paste } = await exercise(name, context);
    const { trials, mistakes } = await paste(commands.demonstrate);
    context.expect(trials.map(({ units }) => units)).toEqual([3, 4]);
    context.expect(mistakes).toContain('billed-twice');
    context.expect(await paste(commands.check)).toMatchObject({ exitCode: 1, mistakes: ['one-identifier'] });
  });

  test.concurrent('the starter shows its other flaws too', async (context) => {
    const { commands, paste } = await exercise(name, context);
    const command = commands.check.replace(/--suite basic|--strict|--bail/g, '');
    const { mistakes } = await paste(command, only(['refusal', 'hang']));
    // An ignored Retry-After shows only once the key is kept.
    context.expect(mistakes).toEqual(context.expect.arrayContaining(['retried-refusal', 'no-timeout']));
  });

  test.runIf(isInFull).concurrent.for(FLAWS)('it still fails with $flaw alone', async (flaw, context) => {
    const { commands, paste, solution, writeClient } = await exercise(name, context);
    // The exercise runs the basic suite. Only the trial that matters is run here, to save time.
    context.expect(SUITES.basic.trials.map((trial) => trial.name)).toContain(flaw.trial);
    writeClient(solution.replace(...(flaw.edit ?? flaw[name])));
    const { exitCode, mistakes } = await paste(commands.check.replace('--suite basic', ''), only([flaw.trial]));
    context.expect(mistakes).toContain(flaw.mistake);
    context.expect(exitCode).toBe(1);
  });

  // Alone, since the exercise's time limit is short.
  test('the solution passes', async (context) => {
    const { commands, paste, solution, writeClient } = await exercise(name, context);
    writeClient(solution);
    const choice = IS_THOROUGH ? '--suite all --no-results' : isInFull ? '--suite basic' : only(FEW_TRIALS);
    const { exitCode, mistakes, trials } = await paste(commands.check.replace('--suite basic', ''), choice);
    context.expect({ exitCode, mistakes }).toEqual({ exitCode: 0, mistakes: [] });
    context.expect(trials.length).toBeGreaterThan(FEW_TRIALS.length);
  });
});
