# With no prefetch, this Celery takes its next task only when a timer wakes it, so its heartbeat is made quicker.
service: >-
  python3 -m celery -A tasks worker --concurrency 1 --hostname worker$NORYO_SIM_REPLICA
  --without-mingle --heartbeat-interval 1
command: python3 manage.py enqueue ../transactions.json
cwd: .
env:
  REDIS_URL: redis://127.0.0.1:6390/{slot}
before: redis-cli -u $REDIS_URL flushdb
after: redis-cli -u $REDIS_URL flushdb
# The tasks that are queued, and those that a worker holds, to run now or later.
pending: redis-cli -u $REDIS_URL eval "return redis.call('llen', 'celery') + redis.call('hlen', 'unacked')" 0
recover: python3 manage.py recover
results: redis-cli -u $REDIS_URL hvals results
expect-units: 4
strict: true
