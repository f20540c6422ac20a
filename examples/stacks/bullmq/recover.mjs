// Does what time and an operator would.
import { Worker } from 'bullmq';
import { connection, options, queue } from './queue.mjs';

// As if the locks, of 30 s, had run out.
const active = await connection.lrange(queue.toKey('active'), 0, -1);
for (const id of active) await connection.del(queue.toKey(`${id}:lock`));

// As if the check for stalled jobs, every 30 s, had come twice: once to mark them, and once to move them.
const checker = new Worker(queue.name, null, { ...options, autorun: false });
for (let checks = 0; checks < 2; checks += 1) {
  await connection.del(queue.toKey('stalled-check'));
  await checker.moveStalledJobsToWait();
}

await queue.promoteJobs();
// Jobs that have used up their attempts, or stalled twice. In production, this part is yours to run.
await queue.retryJobs();
process.exit();
