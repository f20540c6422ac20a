// What the test programs have in place of a process's globals, so that they run both as processes and inside a test.
import { request } from 'node:http';

export function traitsOf(words) {
  return Object.fromEntries(words.filter(Boolean).map((word) => [...word.split('='), true].slice(0, 2)));
}

/** Once `killed` is aborted, nothing that it hands out settles, so the program stops where it stands. */
export function ioFor(env, killed, log) {
  const cleanUps = new Set();
  killed.addEventListener('abort', () => {
    for (const cleanUp of cleanUps) cleanUp();
  });
  const whileAlive = (start) =>
    new Promise((resolve, reject) => {
      if (killed.aborted) return;
      const settle = (how) => (value) => {
        cleanUps.delete(cancel);
        if (!killed.aborted) how(value);
      };
      const cancel = start(settle(resolve), settle(reject));
      cleanUps.add(cancel);
    });
  return {
    env,
    log,
    onDeath: (cleanUp) => cleanUps.add(cleanUp),
    sleep: (ms) =>
      whileAlive((resolve) => {
        const timer = setTimeout(resolve, ms);
        return () => clearTimeout(timer);
      }),
    /** Resolves with `{status, headers, text}`. Rejects unless a whole answer comes within `timeoutMs`. */
    post: (url, { headers, body, timeoutMs, isCareless }) =>
      whileAlive((resolve, reject) => {
        const call = request(url, { method: 'POST', headers, agent: false }, (response) => {
          let text = '';
          // Without an encoding, each chunk is decoded by itself.
          if (!isCareless) response.setEncoding('utf8');
          response.on('error', reject);
          response.on('data', (chunk) => {
            text += chunk;
          });
          response.on('end', () => resolve({ status: response.statusCode, headers: response.headers, text }));
        });
        const timer = timeoutMs && setTimeout(() => call.destroy(new Error('timed out')), timeoutMs);
        call.on('error', reject).on('close', () => clearTimeout(timer));
        call.end(body);
        return () => call.destroy();
      }),
  };
}
