# The worker as a web service, which answers 202 and does the jobs afterwards. It needs curl.
service: node main.mjs serve
ready: curl -fsS http://127.0.0.1:$PORT/
command: curl -fsS --data @jobs.json http://127.0.0.1:$PORT/
cwd: .
env:
  WORKER_DB: "{dir}/worker.db"
  PORT: "{port}"
pending: node main.mjs pending
recover: node main.mjs recover
results: node main.mjs query "SELECT transaction_id, id, merchant, revision FROM results"
expect-units: 4
strict: true
