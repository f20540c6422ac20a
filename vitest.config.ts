import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The timeout only ends a test that is stuck. Many tests start processes, which a busy machine makes slow.
  test: { include: ['test/**/*.test.{ts,tsx}'], testTimeout: 60_000 },
});
