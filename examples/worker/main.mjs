// The model worker: a queue on SQLite that survives kills, outages and a second replica. See docs/workers.md.
//   noryo-sim check --config examples/worker/batch.yaml
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { database } from './database.mjs';
import { countJobs, enqueue, makeAllDue } from './queue.mjs';
import { work } from './work.mjs';

const COMMANDS = {
  /** Queues the jobs of a file and does them. Exit 0 means that every one has its result. */
  async batch(file) {
    COMMANDS.enqueue(file);
    await work({ untilEmpty: true });
    if (countJobs('queued') + countJobs('refused') > 0) process.exitCode = 1;
  },

  enqueue(file) {
    for (const job of JSON.parse(readFileSync(file, 'utf8'))) enqueue(job);
  },

  /** Does whatever is queued, until SIGTERM. */
  work: () => work(),

  /** The same, and takes jobs by POST. It answers 202 only once they are stored. */
  async serve() {
    const server = createServer(async (request, response) => {
      try {
        if (request.method === 'POST') for (const job of await json(request)) enqueue(job);
        response.writeHead(request.method === 'POST' ? 202 : 200).end();
      } catch (error) {
        response.writeHead(error instanceof SyntaxError ? 400 : 500).end(error.message);
      }
    });
    server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1');
    await work();
    server.close();
  },

  /** How many jobs are queued, leased or waiting for a retry. */
  pending: () => console.log(countJobs('queued')),

  /** For `check`, which cannot wait an hour. */
  recover: makeAllDue,

  /** As `sqlite3 -json` would, for a machine that lacks it. */
  query(sql) {
    console.log(JSON.stringify(database.prepare(sql).all()));
  },
};

const [name, argument] = process.argv.slice(2);
if (Object.hasOwn(COMMANDS, name)) await COMMANDS[name](argument);
else {
  console.error('Usage: node main.mjs batch FILE | enqueue FILE | work | serve | pending | recover | query SQL');
  process.exitCode = 2;
}
