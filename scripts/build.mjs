import { rmSync } from 'node:fs';
import { build } from 'tsdown';

const shared = { config: false, clean: false, platform: 'node', target: 'node20.19', logLevel: 'error' };

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({ ...shared, entry: { cli: 'src/cli/main.ts' }, dts: false }),
  build({ ...shared, entry: { index: 'src/library/index.ts', vitest: 'src/library/vitest.ts' }, dts: true }),
  // Jest's default mode cannot require an ES module.
  build({ ...shared, entry: { index: 'src/library/index.ts' }, format: 'cjs', dts: true }),
]);
