import express from 'express';
import { queue } from './queue.mjs';

const app = express().use(express.json());
app.get('/health', (_request, response) => response.end());
// It answers only once the jobs are in Redis, so a caller that gets no answer knows to send them again.
app.post('/transactions', async (request, response) => {
  await queue.addBulk(request.body.map((data) => ({ name: 'enrich', data, opts: { jobId: data.id } })));
  response.status(202).end();
});
await queue.waitUntilReady();
app.listen(process.env.PORT, '127.0.0.1');
