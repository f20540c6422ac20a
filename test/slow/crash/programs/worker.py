"""Workers that differ in where they keep their state. Each is sound, and has one flaw when it is given `flawed`.

    worker.py KIND [flawed] [service] [results]
"""
import json
import os
import sqlite3
import sys
import time
import urllib.request

KIND, FLAWED = sys.argv[1], "flawed" in sys.argv
ROWS = int(os.environ.get("ROWS", 3))
SECRET = "hunter2-secret"
os.chdir(os.environ["NORYO_SIM_STATE_DIR"])


def enrich(number):
    body = {"descriptor": f"CORNER SHOP {number}", "external_transaction_id": f"tx-{number}"}
    url = os.environ["NORYO_BASE_URL"] + "/merchant/v1/enrichments"
    request = urllib.request.Request(url, json.dumps(body).encode(), {"Idempotency-Key": f"k{number}"})
    with urllib.request.urlopen(request, timeout=20) as answer:
        return {"transaction_id": f"tx-{number}", "merchant": json.load(answer)["merchant"]["name"]}


def read(name, otherwise=""):
    if not os.path.exists(name):
        return otherwise
    with open(name) as file:
        return file.read()


def replace(name, text):
    with open(name + ".new", "w") as file:
        file.write(text)
    os.replace(name + ".new", name)


def stored_files():
    return [json.loads(read(name)) for name in os.listdir() if name.endswith(".row")]


def postgres():
    import psycopg2

    connection = psycopg2.connect(os.environ["DATABASE_URL"])
    sql = connection.cursor()
    if "results" in sys.argv:
        sql.execute("SELECT transaction_id, merchant FROM results")
        return [{"transaction_id": row[0], "merchant": row[1]} for row in sql]
    sql.execute("SELECT position FROM checkpoint")
    for number in range(sql.fetchone()[0], ROWS):
        row = enrich(number)
        sql.execute("UPDATE checkpoint SET position = %s, note = %s", (number + 1, SECRET))
        if FLAWED:
            connection.commit()
        sql.execute("INSERT INTO results VALUES (%s, %s, %s)", (row["transaction_id"], row["merchant"], SECRET))
        connection.commit()


def redis():
    from redis import Redis

    server = Redis.from_url(os.environ["REDIS_URL"])
    if "results" in sys.argv:
        return [json.loads(row) for row in server.hvals("results")]
    while (number := server.lindex("queue", 0)) is not None:
        row = enrich(int(number))
        store = lambda: server.hset("results", SECRET + row["transaction_id"], json.dumps(row))
        acknowledge = lambda: server.lpop("queue")
        for write in (acknowledge, store) if FLAWED else (store, acknowledge):
            write()


def append():
    """The sound one first cuts off whatever it wrote past its cursor."""
    if "results" in sys.argv:
        return [json.loads(line) for line in read("out.jsonl").splitlines()]
    position, size = json.loads(read("cursor", "[0, 0]"))
    with open("out.jsonl", "ab", buffering=0) as out:
        if not FLAWED:
            out.truncate(size)
        for number in range(position, ROWS):
            size += out.write(json.dumps(enrich(number)).encode() + b"\n")
            replace("cursor", json.dumps([number + 1, size]))


def in_place():
    if "results" in sys.argv:
        return stored_files()
    if not os.path.exists("state.json"):
        replace("state.json", json.dumps(list(range(ROWS))))
    jobs = json.loads(read("state.json") or "[]")
    while jobs:
        replace(f"{jobs[0]}.row", json.dumps(enrich(jobs.pop(0))))
        if FLAWED:
            with open("state.json", "w") as file:
                file.write(json.dumps(jobs))
        else:
            replace("state.json", json.dumps(jobs))


def claims(journal_mode):
    """Claims a job, and then marks it as running. The flawed one's clean-up knows only the second state."""
    database = sqlite3.connect("jobs.db", isolation_level=None)
    sql = database.execute
    if "results" in sys.argv:
        return [json.loads(row) for (row,) in sql("SELECT result FROM jobs WHERE state = 'done'")]
    sql(f"PRAGMA journal_mode = {journal_mode}")
    sql("CREATE TABLE IF NOT EXISTS jobs (number PRIMARY KEY, state DEFAULT 'queued', result)")
    sql("INSERT OR IGNORE INTO jobs (number) VALUES " + ",".join(f"({number})" for number in range(ROWS)))
    sql("UPDATE jobs SET state = 'queued' WHERE state " + ("= 'running'" if FLAWED else "IN ('claimed', 'running')"))
    while job := sql("SELECT number FROM jobs WHERE state = 'queued'").fetchone():
        sql("UPDATE jobs SET state = 'claimed' WHERE number = ?", job)
        sql("UPDATE jobs SET state = 'running' WHERE number = ?", job)
        sql("UPDATE jobs SET state = 'done', result = ? WHERE number = ?", (json.dumps(enrich(*job)), *job))


def pool():
    """A child does each job. The flawed parent acknowledges it however the child ended."""
    if "results" in sys.argv:
        return stored_files()
    for number in range(ROWS):
        while not os.path.exists(f"{number}.done"):
            if (child := os.fork()) == 0:
                replace(f"{number}.row", json.dumps(enrich(number)))
                os._exit(0)
            if os.waitpid(child, 0)[1] == 0 or FLAWED:
                replace(f"{number}.done", "")


def chatty():
    """Logs 12,000 lines to a file, a write for each."""
    if "results" in sys.argv:
        return stored_files()
    with open("log", "a", buffering=1) as log:
        for number in range(ROWS):
            for line in range(4000):
                print("working on", number, line, file=log)
            replace(f"{number}.row", json.dumps(enrich(number)))


WORKERS = {"chatty": chatty, "postgres": postgres, "redis": redis, "append": append, "in-place": in_place, "pool": pool}
rows = WORKERS.get(KIND, lambda: claims(KIND))()
if "results" in sys.argv:
    print(json.dumps(rows))
elif "service" in sys.argv:
    time.sleep(600)
