"""python3 manage.py enqueue FILE | recover"""
import json
import sys

from tasks import PREFIX, WAITING, app, db, enrich

REPLACE_IF_HELD = "if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1 then redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) end"


def enqueue(file):
    with open(file, encoding="utf-8") as transactions:
        for transaction in json.load(transactions):
            # Redis forgets a message as it hands it over, so keep a note until the task has begun.
            db.hset(WAITING, transaction["id"], json.dumps(transaction))
            enrich.delay(transaction)


def recover():
    # As if every countdown had run out.
    for tag, held in db.hgetall(PREFIX + "unacked").items():
        message, *route = json.loads(held)
        message["headers"]["eta"] = None
        db.eval(REPLACE_IF_HELD, 1, PREFIX + "unacked", tag, json.dumps([message, *route]))
    # As if the visibility timeout, an hour, had run out.
    with app.connection_for_write(transport_options={"visibility_timeout": 0}) as connection:
        db.delete(PREFIX + "unacked_mutex")
        connection.default_channel.qos.restore_visible(num=10_000, interval=1)
    # In production, run this part from cron or celery beat.
    for transaction in db.hvals(WAITING):
        enrich.delay(json.loads(transaction))


{"enqueue": enqueue, "recover": recover}[sys.argv[1]](*sys.argv[2:])
