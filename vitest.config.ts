import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

// Node reads these certificates at every launch, which is slow. The workers, and all they start, inherit this environment.
delete process.env.NODE_EXTRA_CA_CERTS;

const ALL = 'test/**/*.test.{ts,tsx}';
const SLOW = 'test/slow/**/*.test.{ts,tsx}';

/** Mocked modules, fake timers and stubbed globals would affect other files in the same process. */
const NEEDS_ISOLATION = /\bvi\.(mock|doMock|useFakeTimers|stubGlobal|stubEnv)\(/;
const isolated = readdirSync(join(import.meta.dirname, 'test'), { recursive: true, encoding: 'utf8' })
  .map((file) => `test/${file.replaceAll('\\', '/')}`)
  .filter((file) => /\.test\.tsx?$/.test(file))
  .filter((file) => NEEDS_ISOLATION.test(readFileSync(join(import.meta.dirname, file), 'utf8')));

// The timeout only ends a test that is stuck. Many tests start processes, which a busy machine makes slow.
const testTimeout = 60_000;
// More workers than a small machine has cores, because most quick tests wait.
const quick = { testTimeout, maxWorkers: 3, chaiConfig: { truncateThreshold: 600 } };

export default defineConfig({
  test: {
    projects: [
      // A worker runs one file after another, and imports the source once.
      { test: { ...quick, name: 'quick', include: [ALL], exclude: [SLOW, ...isolated], isolate: false } },
      { test: { ...quick, name: 'quick-isolated', include: isolated, exclude: [SLOW] } },
      // Each of these starts several processes, so three keep two cores busy. They never run beside the quick tests.
      {
        test: {
          testTimeout: 5 * testTimeout,
          name: 'slow',
          hookTimeout: 120_000,
          include: [SLOW],
          maxWorkers: 3,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
