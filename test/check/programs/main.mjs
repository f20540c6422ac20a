// Runs a test program as a process: `node main.mjs client key-only rows=3`.
import { ioFor, traitsOf } from './io.mjs';

const [name, ...words] = process.argv.slice(2);
const { main } = await import(`./${name}.mjs`);
const log = (line, stream = 'stderr') => process[stream].write(`${line}\n`);
process.exit(await main(traitsOf(words), ioFor(process.env, new AbortController().signal, log)));
