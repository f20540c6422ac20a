import { test, vi } from 'vitest';
import { expectToPassRecovery } from '../../check/in-process.ts';
import { FORMS, SOUND } from '../../check/workers.ts';

vi.setConfig({ maxConcurrency: 8, testTimeout: 120_000 });

test.concurrent.each(SOUND.flatMap((traits) => FORMS.map((form) => [traits, form])))(
  'a worker with %s passes recovery with no warning (%s)',
  expectToPassRecovery,
);
