const { request } = require('node:http');

/** Resolves with the status. It does without fetch, which jsdom lacks and fake timers can stall. */
exports.post = (url, body) =>
  new Promise((resolve, reject) => {
    const options = { method: 'POST', agent: false, headers: { 'Idempotency-Key': 'k' } };
    request(url, options, (response) => response.resume().on('end', () => resolve(response.statusCode)))
      .on('error', reject)
      .end(body);
  });

exports.create = (sim, body = '{"descriptor":"LIDL"}') => exports.post(`${sim.url}/merchant/v1/enrichments`, body);
