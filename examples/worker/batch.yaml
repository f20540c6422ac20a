# The worker as a command, which ends when its queue is empty.
command: [node, main.mjs, batch, jobs.json]
cwd: .
env:
  WORKER_DB: "{dir}/worker.db"
recover: node main.mjs recover
results: node main.mjs query "SELECT transaction_id, id, merchant, revision FROM results"
expect-units: 4
strict: true
