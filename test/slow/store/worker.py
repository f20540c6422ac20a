"""Workers that meet a failing store or a lasting failure. Each is sound, and has one flaw when it is given `flawed`.

    worker.py KIND [flawed] [submit | pending | recover | results]
"""
import json
import os
import resource
import select
import sqlite3
import sys
import tempfile
import time
import urllib.error
import urllib.request

KIND, FLAWED = sys.argv[1], "flawed" in sys.argv
ROWS = range(3)
SECRET = "hunter2-secret"
os.chdir(os.environ["NORYO_SIM_STATE_DIR"])


def enrich(number):
    body = {"descriptor": f"CORNER SHOP {number}", "external_transaction_id": f"tx-{number}"}
    url = os.environ["NORYO_BASE_URL"] + "/merchant/v1/enrichments"
    request = urllib.request.Request(url, json.dumps(body).encode(), {"Idempotency-Key": f"k{number}"})
    with urllib.request.urlopen(request, timeout=20) as answer:
        return {"transaction_id": f"tx-{number}", "merchant": json.load(answer)["merchant"]["name"]}


def swallowing(store, is_done, mark_done):
    """The flawed one logs a failed write, and marks the job done."""
    for number in ROWS:
        if is_done(number):
            continue
        row = enrich(number)
        try:
            store(row)
        except Exception as error:
            print("could not store:", type(error).__name__, file=sys.stderr)
            if not FLAWED:
                raise
        mark_done(number)


def connect():
    import psycopg2

    connection = psycopg2.connect(os.environ["DATABASE_URL"])
    connection.autocommit = True
    return connection


def sql(text, *values):
    """On a connection of its own, as from a pool."""
    cursor = connect().cursor()
    cursor.execute(text, values)
    return cursor.fetchall() if cursor.description else None


def job_is_done(number):
    return sql("SELECT n FROM done WHERE n = %s", number)


def upsert(row):
    sql("DELETE FROM results WHERE transaction_id = %s; INSERT INTO results VALUES (%s, %s, %s)", row["transaction_id"], *row.values(), SECRET)


def postgres():
    swallowing(upsert, job_is_done, lambda number: sql("INSERT INTO done VALUES (%s)", number))


def redis():
    from redis import Redis

    server = Redis.from_url(os.environ["REDIS_URL"])
    if "results" in sys.argv:
        return [json.loads(row) for row in server.hvals("results")]
    store = lambda row: server.hset("results", SECRET + row["transaction_id"], json.dumps(row))
    swallowing(store, lambda number: server.sismember("done", number), lambda number: server.sadd("done", number))


def sqlite():
    database = sqlite3.connect("rows.db", isolation_level=None)
    database.execute("CREATE TABLE IF NOT EXISTS results (name PRIMARY KEY, row)")
    if "results" in sys.argv:
        return [json.loads(row) for (row,) in database.execute("SELECT row FROM results")]
    store = lambda row: database.execute("REPLACE INTO results VALUES (?, ?)", (row["transaction_id"], json.dumps(row)))
    swallowing(store, lambda number: os.path.exists(f"{number}.done"), lambda number: open(f"{number}.done", "w").close())


def marks():
    """Marks a job done in the database of its results, so a failure that lasts would hide the flaw."""
    run = sqlite3.connect("rows.db", isolation_level=None).execute
    run("CREATE TABLE IF NOT EXISTS rows (name PRIMARY KEY, row)")
    if "results" in sys.argv:
        return [json.loads(row) for (row,) in run("SELECT row FROM rows WHERE row NOT NULL")]
    put = lambda name, row: run("REPLACE INTO rows VALUES (?, ?)", (name, row))
    is_done = lambda number: run("SELECT 1 FROM rows WHERE name = ?", (number,)).fetchone()
    swallowing(lambda row: put(row["transaction_id"], json.dumps(row)), is_done, lambda number: put(number, None))


def lists():
    """The same with two files, one of rows and one of finished jobs. Each entry starts a line, so a torn one harms no other."""
    lines = lambda name: [line for line in open(name).read().split("\n") if line.endswith("}")] if os.path.exists(name) else []
    if "results" in sys.argv:
        return [json.loads(line) for line in set(lines("rows"))]

    def add(name, entry):
        with open(name, "a") as out:
            out.write("\n" + json.dumps(entry))

    swallowing(lambda row: add("rows", row), lambda n: json.dumps({"n": n}) in lines("done"), lambda n: add("done", {"n": n}))


def files():
    """The same with a file for each row, so that no two failed writes have one name."""
    if "results" in sys.argv:
        return [json.load(open(name)) for name in os.listdir() if name.endswith(".json")]

    def put(name, entry):
        with open(name + ".new", "w") as out:
            json.dump(entry, out)
        os.rename(name + ".new", name)

    swallowing(lambda row: put(row["transaction_id"] + ".json", row), lambda n: os.path.exists(f"{n}.done"), lambda n: put(f"{n}.done", n))


def spools():
    """Sound. Passes each row through a file that has no name, and tries that until it works."""
    if "results" in sys.argv:
        return lists()
    for number in ROWS:
        line = ("\n" + json.dumps(enrich(number))).encode()
        while True:
            try:
                with tempfile.TemporaryFile(buffering=0, dir=".") as spool, open("rows", "ab") as out:
                    spool.write(line)
                    out.write(line)
                break
            except OSError:
                time.sleep(0.1)


def unlimited():
    """Lifts its own limit on the size of files before each write, so that none can fail."""
    if "results" in sys.argv:
        return lists()
    for number in ROWS:
        row = enrich(number)
        resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        with open("rows", "a") as out:
            print(json.dumps(row), file=out)


def export():
    """Writes all its rows at the end, after a long pause. The flawed one swallows the error."""
    if "results" in sys.argv:
        return json.load(open("rows.json")) if os.path.exists("rows.json") else []
    rows = [enrich(number) for number in ROWS]
    time.sleep(2)
    try:
        with open("rows.new", "w") as out:
            json.dump(rows, out)
        os.rename("rows.new", "rows.json")
    except OSError:
        if not FLAWED:
            raise


def commit():
    """Runs a transaction again if it fails. The sound one first looks whether it was committed."""
    for number in ROWS:
        for attempt in range(3):
            if (attempt == 0 or not FLAWED) and job_is_done(number):
                break
            row = enrich(number)
            try:
                sql("BEGIN; INSERT INTO results VALUES (%s, %s, %s); INSERT INTO done VALUES (%s); COMMIT", *row.values(), SECRET, number)
                break
            except Exception:
                if attempt == 2:
                    raise


def flush():
    """Stores two rows at a time. The flawed one swallows the error of its last flush."""
    rows = []
    for number in ROWS:
        rows.append(enrich(number))
        if len(rows) == 2:
            upsert(rows.pop())
            upsert(rows.pop())
    try:
        upsert(rows.pop())
    except Exception:
        if not FLAWED:
            raise


def hidden():
    """Marks a job done in a DO block. The flawed one does that first."""
    for number in ROWS:
        if not job_is_done(number):
            row = enrich(number)
            writes = [lambda: upsert(row), lambda: sql(f"DO $$ BEGIN INSERT INTO done VALUES ({number}); END $$")]
            for write in reversed(writes) if FLAWED else writes:
                write()


def listen():
    """Waits for notifications. The flawed one looks for waiting work only when it starts."""
    if "submit" in sys.argv:
        return sql("DELETE FROM jobs; INSERT INTO jobs SELECT generate_series(0, 2); NOTIFY jobs")
    has_work = True
    while True:
        try:
            connection = connect()
            connection.cursor().execute("LISTEN jobs")
            has_work = has_work or not FLAWED
            while True:
                for (number,) in sql("SELECT n FROM jobs ORDER BY n") if has_work else []:
                    upsert(enrich(number))
                    sql("DELETE FROM jobs WHERE n = %s", number)
                has_work = False
                select.select([connection], [], [])
                connection.poll()
                has_work = bool(connection.notifies)
                connection.notifies.clear()
        except Exception:
            time.sleep(0.2)


def append():
    """Its own reader skips a broken line. The sound one cuts off half a line before it appends."""
    text = open("out.jsonl").read() if os.path.exists("out.jsonl") else ""
    rows = []
    for line in text.splitlines():
        try:
            rows.append(json.loads(line))
        except ValueError:
            pass
    if "results" in sys.argv:
        return rows
    with open("out.jsonl", "a") as out:
        if not FLAWED:
            out.truncate(text.rfind("\n") + 1)
        for number in ROWS:
            if not any(row["transaction_id"] == f"tx-{number}" for row in rows):
                print(json.dumps(enrich(number)), file=out, flush=True)


def backoff():
    """A service whose pauses double from a minute. The flawed one deletes a job at its eighth failure."""
    database = sqlite3.connect("jobs.db", isolation_level=None)
    run = database.execute
    run("CREATE TABLE IF NOT EXISTS jobs (n PRIMARY KEY, due DEFAULT 0, failures DEFAULT 0, row)")
    if "results" in sys.argv:
        return [json.loads(row) for (row,) in run("SELECT row FROM jobs WHERE row NOT NULL")]
    if "pending" in sys.argv:
        return run("SELECT count(*) FROM jobs WHERE row IS NULL").fetchone()[0]
    if "recover" in sys.argv:
        return run("UPDATE jobs SET due = 0").rowcount
    run("INSERT OR IGNORE INTO jobs (n) VALUES (0), (1)")
    while True:
        for number, failures in run("SELECT n, failures FROM jobs WHERE row IS NULL AND due <= ?", (time.time(),)).fetchall():
            try:
                run("UPDATE jobs SET row = ? WHERE n = ?", (json.dumps(enrich(number)), number))
            except urllib.error.HTTPError:
                pause = 60 * 2**failures if failures else 0.2
                run("UPDATE jobs SET due = ?, failures = failures + 1 WHERE n = ?", (time.time() + pause, number))
                if FLAWED and failures == 7:
                    run("DELETE FROM jobs WHERE n = ?", (number,))
        time.sleep(0.05)


if "results" in sys.argv and "DATABASE_URL" in os.environ:
    answer = [{"transaction_id": name, "merchant": merchant} for name, merchant in sql("SELECT transaction_id, merchant FROM results")]
else:
    answer = globals()[KIND]()
if answer is not None:
    print(json.dumps(answer))
