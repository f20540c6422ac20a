# The worker as a service. The command only queues its jobs.
service: node main.mjs work
command: [node, main.mjs, enqueue, jobs.json]
cwd: .
env:
  WORKER_DB: "{dir}/worker.db"
pending: node main.mjs pending
recover: node main.mjs recover
results: node main.mjs query "SELECT transaction_id, id, merchant, revision FROM results"
expect-units: 4
strict: true
