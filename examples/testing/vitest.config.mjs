// The other runners' examples are in this folder too.
export default { test: { include: ['vitest.test.mjs'] } };
