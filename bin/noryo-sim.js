#!/usr/bin/env node
import { existsSync } from 'node:fs';

const built = new URL('../dist/cli.mjs', import.meta.url);
if (!existsSync(built)) {
  console.error('error: noryo-sim is not built. Run npm install in its folder.');
  process.exit(2);
}
const { main } = await import(built);
await main(process.argv.slice(2));
