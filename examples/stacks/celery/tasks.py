"""The worker: celery -A tasks worker"""
import json
import logging
import os
import random
import signal
import time
from email.utils import parsedate_to_datetime

import redis
import requests
from celery import Celery
from celery.signals import after_setup_logger, worker_process_init
from redis.backoff import ConstantBackoff
from redis.retry import Retry

PREFIX = os.environ["PREFIX"]
RESULTS, WAITING, REFUSED = (PREFIX + name for name in ("results", "waiting", "refused"))

app = Celery("tasks", broker=os.environ["REDIS_URL"])
app.conf.broker_transport_options = {"global_keyprefix": PREFIX}
# Without the first, a task is lost when its worker is killed. Without the second, when one child of the pool is.
app.conf.task_acks_late = True
app.conf.task_reject_on_worker_lost = True
app.conf.worker_prefetch_multiplier = 1
# A task that fails is acknowledged, so a write that fails is made again. Each is safe to repeat.
db = redis.Redis.from_url(
    os.environ["REDIS_URL"],
    decode_responses=True,
    retry=Retry(ConstantBackoff(0.5), 600),
    retry_on_error=[redis.ConnectionError],
)

# A copy that wakes late may hold an older result, so only a higher revision replaces one.
store_if_newer = db.register_script("""
local stored = redis.call('HGET', KEYS[1], ARGV[1])
if not stored or cjson.decode(stored).revision < cjson.decode(ARGV[2]).revision then
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
end
""")


@worker_process_init.connect
def finish_the_task_first(**_):
    """A deploy may send SIGTERM to the pool's children too. Their parent stops them when they are done."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)


class StopWhenCritical(logging.Handler):
    """After an acknowledgement has failed, Celery logs that and takes no further task. A restart cures it."""

    def emit(self, _record):
        os.kill(os.getpid(), signal.SIGTERM)


@after_setup_logger.connect
def stop_when_critical(logger, **_):
    logger.addHandler(StopWhenCritical(logging.CRITICAL))


class Unconfirmed(Exception):
    """Nobody knows whether the call was billed, so it must be sent again under the same key."""

    def __init__(self, reason, wait=0):
        super().__init__(reason)
        self.wait = wait


class Refused(Exception):
    """No retry would help."""


@app.task(bind=True)
def enrich(task, transaction):
    name = transaction["id"]
    db.hdel(WAITING, name)
    try:
        body = {"external_transaction_id": name, "descriptor": transaction["descriptor"]}
        result = post("enrichments", f"create-{name}", body)
        store(name, result)
        if reason := transaction.get("refreshFor"):
            # The key comes from the business event, so a task that is sent twice still pays once.
            refreshed = post(f"enrichments/{result['id']}/refresh", f"refresh-{name}-{reason}", {})
            if refreshed["status"] == "refresh_recalculated":
                store(name, refreshed)
    except Unconfirmed as error:
        # When Celery's three retries have run out, this is what is left of the task.
        db.hset(WAITING, name, json.dumps(transaction))
        backoff = 2**task.request.retries * random.uniform(0.5, 1)
        raise task.retry(exc=error, countdown=max(error.wait, backoff))
    except Refused as error:
        db.hset(REFUSED, name, str(error))


def post(path, key, body):
    headers = {"Authorization": f"Bearer {os.environ['NORYO_API_KEY']}", "Idempotency-Key": key}
    try:
        response = requests.post(
            f"{os.environ['NORYO_BASE_URL']}/merchant/v1/{path}", json=body, headers=headers, timeout=5
        )
        if response.status_code == 200:
            return json.loads(response.content)
    except (requests.RequestException, ValueError) as error:
        raise Unconfirmed(str(error)) from None
    # A 401 is about the credential, not the task.
    if response.status_code < 500 and response.status_code not in (401, 429):
        raise Refused(response.text)
    wait = response.headers.get("Retry-After", "0")
    seconds = int(wait) if wait.isdigit() else parsedate_to_datetime(wait).timestamp() - time.time()
    raise Unconfirmed(f"Noryo answered {response.status_code}", seconds)


def store(name, result):
    row = {"transactionId": name, **{field: result[field] for field in ("id", "merchant", "revision")}}
    store_if_newer(keys=[RESULTS], args=[name, json.dumps(row)])
