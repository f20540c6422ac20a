# The worker as a service. The command only queues its jobs.
service: node main.mjs work
command: [node, main.mjs, enqueue, jobs.json]
cwd: .
env:
  WORKER_DB: "{dir}/worker.db"
pending: node main.mjs pending
results: node main.mjs query "SELECT transaction_id, id, merchant, revision FROM results"
expect-units: 4
suite: recovery
strict: true
