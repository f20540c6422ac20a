"""Sends a bank statement to Noryo. It pays for each row once, even when calls fail."""

import json
import os
import random
import sys
import time
import uuid
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

BASE_URL = os.environ.get("NORYO_BASE_URL", "http://127.0.0.1:4820")
API_KEY = os.environ.get("NORYO_API_KEY", "sim_test_default")
MAX_ATTEMPTS = 5
# Short, to keep the trials quick. In production, choose it from the response times that you measure.
TIMEOUT_S = 2

STATEMENT = [
    {"id": "row-1001", "descriptor": "SQ *BLUE BOTTLE 0421", "amount": "4.50", "currency": "USD"},
    {"id": "row-1002", "descriptor": "CB MONOPRIX 12/03", "amount": "12.40", "currency": "EUR"},
    {"id": "row-1003", "descriptor": "PAYPAL *SPOTIFY", "amount": "10.99", "currency": "EUR"},
]


class NoryoError(Exception):
    pass


def enrich(row):
    fields = {"descriptor": row["descriptor"], "amount": row["amount"], "currency": row["currency"]}
    # Noryo remembers the row's id for ever, so a restart or a second import costs nothing.
    fields["external_transaction_id"] = row["id"]
    body = json.dumps(fields).encode()
    # Made once, outside the loop, so that Noryo recognises a retry.
    key = str(uuid.uuid4())

    for attempt in range(1, MAX_ATTEMPTS + 1):
        status, headers, content = send(key, body)
        if status == 200:
            return content
        request_id = headers.get("Noryo-Request-Id", "no request id")
        print(f"attempt {attempt}: {status or content} ({request_id})", file=sys.stderr)

        # A 4xx would only come again, except for 429, which means "slow down".
        if 400 <= status < 500 and status != 429:
            raise NoryoError(f"refused: {content}")
        if attempt < MAX_ATTEMPTS:
            pause_s = 0.100 * 2**attempt * random.uniform(1, 1.5)
            time.sleep(max(pause_s, retry_after_s(headers.get("Retry-After", ""))))
    raise NoryoError("no attempt succeeded")


def send(key, body):
    """One attempt. The status is 0 if the connection broke, or if a 200 was not JSON, as a proxy's page is not."""
    headers = {"Authorization": f"Bearer {API_KEY}", "Content-Type": "application/json", "Idempotency-Key": key}
    request = Request(f"{BASE_URL}/merchant/v1/enrichments", body, headers)
    try:
        try:
            # The timeout applies to each wait for more bytes, those of the body too.
            response = urlopen(request, timeout=TIMEOUT_S)
        except HTTPError as error_response:
            response = error_response
        with response:
            text = response.read().decode()
        return response.status, response.headers, json.loads(text) if response.status == 200 else text
    except (OSError, HTTPException, ValueError) as error:
        return 0, {}, repr(error)


def retry_after_s(header):
    """Retry-After is a number of seconds, or a date."""
    if header.isdecimal():
        return int(header)
    date = parsedate_tz(header)
    return mktime_tz(date) - time.time() if date else 0


def main():
    exit_code = 0
    for row in STATEMENT:
        try:
            merchant = enrich(row)["merchant"] or {}
            print(f"{row['id']}: {merchant.get('name')}")
        except NoryoError as error:
            print(f"{row['id']}: {error}", file=sys.stderr)
            exit_code = 1
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
