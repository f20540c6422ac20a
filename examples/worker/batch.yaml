# The worker as a command, which ends when its queue is empty.
command: [node, main.mjs, batch, jobs.json]
cwd: .
env:
  WORKER_DB: "{dir}/worker.db"
results: node main.mjs query "SELECT transaction_id, id, merchant, revision FROM results"
expect-units: 4
suite: recovery
strict: true
