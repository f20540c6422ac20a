services:
  web:
    run: node web.mjs
    ready: curl -fsS http://127.0.0.1:$PORT/health
  worker:
    run: node worker.mjs
command: "curl -fsS -H 'Content-Type: application/json' --data @../transactions.json http://127.0.0.1:$PORT/transactions"
cwd: .
env:
  REDIS_URL: redis://127.0.0.1:6390/{slot}
  PORT: "{port}"
before: redis-cli -u $REDIS_URL flushdb
after: redis-cli -u $REDIS_URL flushdb
pending: >-
  redis-cli -u $REDIS_URL eval
  "local q = 'bull:enrich:'
  return redis.call('llen', q .. 'wait') + redis.call('llen', q .. 'active') + redis.call('zcard', q .. 'delayed')" 0
recover: node recover.mjs
results: redis-cli -u $REDIS_URL hvals results
expect-units: 4
strict: true
