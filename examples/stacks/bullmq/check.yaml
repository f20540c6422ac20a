services:
  web:
    run: node web.mjs
    ready: curl -fsS http://127.0.0.1:$PORT/health
  worker:
    run: node worker.mjs
command: "curl -fsS -H 'Content-Type: application/json' --data @../transactions.json http://127.0.0.1:$PORT/transactions"
cwd: .
env:
  REDIS_URL: redis://127.0.0.1:6390
  # Every key of a trial begins with this, and no other key is touched.
  PREFIX: "noryo-check:{slot}:"
  PORT: "{port}"
before: &clear >-
  redis-cli -e -u $REDIS_URL eval
  "for _, key in ipairs(redis.call('keys', ARGV[1] .. '*')) do redis.call('del', key) end" 0 $PREFIX
after: *clear
pending: >-
  redis-cli -e -u $REDIS_URL eval
  "local q = ARGV[1] .. 'bull:enrich:'
  return redis.call('llen', q .. 'wait') + redis.call('llen', q .. 'active') + redis.call('zcard', q .. 'delayed')" 0 $PREFIX
recover: node recover.mjs
results: redis-cli -e -u $REDIS_URL hvals ${PREFIX}results
expect-units: 4
strict: true
