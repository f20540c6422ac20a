#!/bin/sh
# curl 7.71 or later, set up for Noryo.
#   noryo-sim check -- sh examples/clients/curl.sh
set -eu

# A file is emptied before each retry. A pipe would keep the half of a body that was cut short.
result=$(mktemp)
trap 'rm -f "$result"' EXIT

# No --fail: with --retry-all-errors it would retry a 4xx. The status is tested below instead.
status=$(curl --retry 3 --retry-all-errors --max-time 2 \
  --silent --show-error --output "$result" --write-out '%{http_code}' \
  --header "Authorization: Bearer $NORYO_API_KEY" \
  --header 'Content-Type: application/json' \
  --header 'Idempotency-Key: enrich-tx-1' \
  --data '{"external_transaction_id":"tx-1","descriptor":"SQ *BLUE BOTTLE 0421","amount":"4.50","currency":"USD"}' \
  "$NORYO_BASE_URL/merchant/v1/enrichments")

cat "$result"
[ "$status" = 200 ]
