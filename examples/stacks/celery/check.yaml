# With no prefetch, this Celery takes its next task only when a timer wakes it, so its heartbeat is made quicker.
service: >-
  python3 -m celery -A tasks worker --concurrency 1 --hostname worker$NORYO_SIM_REPLICA
  --without-mingle --heartbeat-interval 1
command: python3 manage.py enqueue ../transactions.json
cwd: .
env:
  REDIS_URL: redis://127.0.0.1:6390
  # Every key of a trial begins with this, and no other key is touched.
  PREFIX: "noryo-check:{slot}:"
before: &clear >-
  redis-cli -e -u $REDIS_URL eval
  "for _, key in ipairs(redis.call('keys', ARGV[1] .. '*')) do redis.call('del', key) end" 0 $PREFIX
after: *clear
# The tasks that are queued, and those that a worker holds, to run now or later.
pending: >-
  redis-cli -e -u $REDIS_URL eval
  "return redis.call('llen', ARGV[1] .. 'celery') + redis.call('hlen', ARGV[1] .. 'unacked')" 0 $PREFIX
recover: python3 manage.py recover
results: redis-cli -e -u $REDIS_URL hvals ${PREFIX}results
expect-units: 4
strict: true
