service: node app.mjs work
command: node app.mjs enqueue ../transactions.json
cwd: .
env:
  DATABASE_URL: postgres://postgres@127.0.0.1:5440/noryo_check_{slot}
  SERVER_URL: postgres://postgres@127.0.0.1:5440/postgres
  DROP: DROP DATABASE IF EXISTS noryo_check_{slot} WITH (FORCE)
before: psql -X $SERVER_URL -c "$DROP" -c "CREATE DATABASE noryo_check_$NORYO_SIM_SLOT" && node app.mjs migrate
after: psql -X $SERVER_URL -c "$DROP"
pending: psql -X $DATABASE_URL -Atc "SELECT count(*) FROM pgboss.job WHERE name = 'enrich' AND state <= 'active'"
recover: node app.mjs recover
results: psql -X $DATABASE_URL --csv -c "SELECT * FROM results"
# An invariant of the team's own: nothing is left among the dead letters.
assert: test $(psql -X $DATABASE_URL -Atc "SELECT count(*) FROM pgboss.job WHERE name = 'enrich-dead' AND state = 'created'") = 0
expect-units: 4
strict: true
