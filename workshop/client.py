"""Sends a bank statement to Noryo. It works as long as nothing fails."""

import json
import os
import random
import sys
import time
import uuid
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

BASE_URL = os.environ.get("NORYO_BASE_URL", "http://127.0.0.1:4820")
API_KEY = os.environ.get("NORYO_API_KEY", "sim_test_default")
MAX_ATTEMPTS = 5

STATEMENT = [
    {"id": "row-1001", "descriptor": "SQ *BLUE BOTTLE 0421", "amount": "4.50", "currency": "USD"},
    {"id": "row-1002", "descriptor": "CB MONOPRIX 12/03", "amount": "12.40", "currency": "EUR"},
    {"id": "row-1003", "descriptor": "PAYPAL *SPOTIFY", "amount": "10.99", "currency": "EUR"},
]


class NoryoError(Exception):
    pass


def enrich(row):
    fields = {"descriptor": row["descriptor"], "amount": row["amount"], "currency": row["currency"]}
    body = json.dumps(fields).encode()

    for attempt in range(1, MAX_ATTEMPTS + 1):
        status, headers, content = send(str(uuid.uuid4()), body)
        if status == 200:
            return content
        request_id = headers.get("Noryo-Request-Id", "no request id")
        print(f"attempt {attempt}: {status or content} ({request_id})", file=sys.stderr)

        if attempt < MAX_ATTEMPTS:
            pause_s = 0.100 * 2**attempt * random.uniform(1, 1.5)
            time.sleep(pause_s)
    raise NoryoError("no attempt succeeded")


def send(key, body):
    """One attempt. The status is 0 if the connection broke, or if a 200 was not JSON, as a proxy's page is not."""
    headers = {"Authorization": f"Bearer {API_KEY}", "Content-Type": "application/json", "Idempotency-Key": key}
    request = Request(f"{BASE_URL}/merchant/v1/enrichments", body, headers)
    try:
        try:
            response = urlopen(request)
        except HTTPError as error_response:
            response = error_response
        with response:
            text = response.read().decode()
        return response.status, response.headers, json.loads(text) if response.status == 200 else text
    except (OSError, HTTPException, ValueError) as error:
        return 0, {}, repr(error)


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
