#!/usr/bin/env node
import { existsSync } from 'node:fs';

const built = new URL('../dist/cli.mjs', import.meta.url);
if (!existsSync(built)) {
  console.error('error: noryo-sim is not built. In a clone, run npm install. From git, install it with scripts on.');
  process.exit(2);
}
const { main } = await import(built);
await main(process.argv.slice(2));
