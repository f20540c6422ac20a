#!/bin/sh
# curl 7.71 or later, set up for Noryo.
#   noryo-sim check --no-results -- sh examples/clients/curl.sh
set -eu

# A file is emptied before each retry. A pipe would keep the half of a body that was cut short.
result=$(mktemp)
trap 'rm -f "$result"' EXIT

for round in 1 2 3; do
  # curl retries a 429, a 5xx and a broken connection, and waits out Retry-After.
  # No --fail: with --retry-all-errors it would retry every 4xx. The status is tested below instead.
  answer=$(curl --retry 3 --retry-all-errors --max-time 2 \
    --silent --show-error --output "$result" --write-out '%{http_code} %{content_type}' \
    --header "Authorization: Bearer $NORYO_API_KEY" \
    --header 'Content-Type: application/json' \
    --header 'Idempotency-Key: enrich-tx-1' \
    --data '{"external_transaction_id":"tx-1","descriptor":"SQ *BLUE BOTTLE 0421","amount":"4.50","currency":"USD"}' \
    "$NORYO_BASE_URL/merchant/v1/enrichments")

  case "$answer" in
    200*json*) cat "$result"; exit 0 ;;
    # A proxy's page, which curl takes for a success. The process id serves as jitter.
    200*) sleep "$round.$(($$ % 10))" ;;
    *) break ;;
  esac
done

cat "$result" >&2
exit 1
