"""A client for Noryo on Python's standard library.

noryo-sim check --no-results -- python3 examples/clients/stdlib.py
"""

import json
import os
import random
import sys
import time
import uuid
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ENRICHMENTS = os.environ["NORYO_BASE_URL"] + "/merchant/v1/enrichments"
MAX_ATTEMPTS = 5
# For each wait on the socket. Short, to keep the trials quick: size yours by the latencies that you measure.
TIMEOUT_S = 2
# The pauses must add up to more than a deploy keeps the port closed.
FIRST_PAUSE_S = 0.25


class NoryoError(Exception):
    pass


def enrich(transaction_id, fields):
    # Made once, so that every attempt is the same request.
    key = str(uuid.uuid4())
    body = json.dumps({**fields, "external_transaction_id": transaction_id}).encode()

    for attempt in range(1, MAX_ATTEMPTS + 1):
        status, headers, content = send(key, body)
        request_id = headers.get("Noryo-Request-Id", "unknown")
        print(f"{transaction_id} attempt {attempt}: {status or content}, request {request_id}", file=sys.stderr)

        if status == 200:
            return content
        if status is not None and status < 500 and status != 429:
            raise NoryoError(f"{transaction_id} was refused: {content}")
        if attempt < MAX_ATTEMPTS:
            backoff = FIRST_PAUSE_S * 2 ** (attempt - 1) * random.uniform(1, 1.5)
            time.sleep(max(backoff, retry_after_s(headers.get("Retry-After"))))
    raise NoryoError(f"{transaction_id} is unconfirmed. Try again later with key {key}.")


def send(key, body):
    """One attempt. With no whole answer the status is None, since nobody knows whether it was settled."""
    headers = {
        "Authorization": "Bearer " + os.environ["NORYO_API_KEY"],
        "Content-Type": "application/json",
        "Idempotency-Key": key,
    }
    try:
        try:
            response = urlopen(Request(ENRICHMENTS, body, headers), timeout=TIMEOUT_S)
        except HTTPError as error_response:
            response = error_response
        with response:
            text = response.read().decode()
        return response.status, response.headers, json.loads(text) if response.status == 200 else text
    # A body that was cut short is an HTTPException, which is no OSError. A proxy's page with a 200 is a ValueError.
    except (OSError, HTTPException, ValueError) as error:
        return None, {}, repr(error)


def retry_after_s(header):
    """Retry-After holds seconds or an HTTP date."""
    if not header:
        return 0
    return int(header) if header.isdigit() else parsedate_to_datetime(header).timestamp() - time.time()


if __name__ == "__main__":
    try:
        result = enrich("tx-1", {"descriptor": "SQ *BLUE BOTTLE 0421", "amount": "4.50", "currency": "USD"})
    except NoryoError as error:
        sys.exit(str(error))
    print(result["merchant"]["name"] if result["merchant"] else result["status"])
