import { defineConfig } from 'tsdown';

const shared = { platform: 'node', target: 'node20.19', logLevel: 'warn' } as const;

export default defineConfig([
  { ...shared, entry: { cli: 'src/cli/main.ts' }, dts: false },
  { ...shared, entry: { index: 'src/library/index.ts', vitest: 'src/library/vitest.ts' }, dts: true },
  // Jest's default mode cannot require an ES module.
  { ...shared, entry: { index: 'src/library/index.ts' }, format: 'cjs', dts: true },
]);
