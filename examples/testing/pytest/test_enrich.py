import http.client
import json
import time
import urllib.error
import urllib.request
import uuid

import pytest

MAX_ATTEMPTS = 3
COFFEE = {"external_transaction_id": "tx-1", "descriptor": "SQ *BLUE BOTTLE 0421"}


def enrich(url, api_key, transaction):
    """Stands in for your own client. For one that follows all of Noryo's advice, see ../../clients."""
    headers = {"Authorization": f"Bearer {api_key}", "Idempotency-Key": str(uuid.uuid4())}
    request = urllib.request.Request(f"{url}/merchant/v1/enrichments", json.dumps(transaction).encode(), headers)
    for attempt in range(1, MAX_ATTEMPTS + 1):
        try:
            with urllib.request.urlopen(request, timeout=5) as response:
                return json.load(response)
        except (OSError, http.client.HTTPException) as error:
            is_refusal = isinstance(error, urllib.error.HTTPError) and error.code < 500
            if is_refusal or attempt == MAX_ATTEMPTS:
                raise
        time.sleep(0.1 * attempt)


@pytest.mark.parametrize("fault", ["settled-500", "cut-body"])
def test_a_billed_failure_is_not_billed_again(sim, fault):
    sim.inject(fault)
    enrich(sim.url, sim.api_key, COFFEE)
    assert sim.units() == 1
    sim.verify()


def test_two_failures_are_outlasted(sim):
    sim.inject("engine-error", times=2)
    enrich(sim.url, sim.api_key, COFFEE)
    assert len(sim.control("attempts")["attempts"]) == 3


def test_a_reimport_is_deduplicated(sim):
    enrich(sim.url, sim.api_key, COFFEE)
    sim.control("clock", {"advance": "21d"})
    assert enrich(sim.url, sim.api_key, COFFEE)["deduplicated"]
