// Run by runners.test.ts, which sees that the process ends.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkClient } from 'noryo-sim';
import { create } from './calls.cjs';

const HOUR_MS = 3_600_000;

test('a function that ignores its signal, and sleeps for an hour, is left behind', async () => {
  const sleeper = async (context) => {
    await create(context);
    await Promise.all([sleep(HOUR_MS), new Promise((resolve) => setTimeout(resolve, HOUR_MS))]);
  };
  await assert.rejects(checkClient(sleeper, { timeLimit: '3s' }), /still\s+running/);
});
