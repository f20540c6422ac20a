"""Scripts faults through the control API, with the standard library alone.

    python3 examples/testing/test_control_api.py
"""

import json
import pathlib
import subprocess
import time
import unittest
import urllib.error
import urllib.request
import uuid

# Where noryo-sim is installed, this is just ["noryo-sim"].
NORYO_SIM = ["node", str(pathlib.Path(__file__).resolve().parents[2] / "bin" / "noryo-sim.js")]
COFFEE = {"external_transaction_id": "tx-1", "descriptor": "SQ *BLUE BOTTLE 0421", "amount": "4.50"}


def call(url, body=None, headers=None):
    data = None if body is None else json.dumps(body).encode()
    with urllib.request.urlopen(urllib.request.Request(url, data, headers or {}), timeout=5) as response:
        return json.load(response)


def enrich(url, api_key, transaction):
    """Stands in for your own client."""
    headers = {"Authorization": f"Bearer {api_key}", "Idempotency-Key": str(uuid.uuid4())}
    for attempts_left in (2, 1, 0):
        try:
            return call(f"{url}/merchant/v1/enrichments", transaction, headers)
        except urllib.error.HTTPError as error:
            with error:
                if error.code < 500 or not attempts_left:
                    raise
                time.sleep(float(error.headers.get("Retry-After", 0.05)))


class RetryTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.simulator = subprocess.Popen([*NORYO_SIM, "--port", "0", "--json", "--quiet"], stdout=subprocess.PIPE)
        cls.url = json.loads(cls.simulator.stdout.readline())["url"]

    @classmethod
    def tearDownClass(cls):
        cls.simulator.terminate()
        cls.simulator.communicate()

    def setUp(self):
        # A workspace has its own faults, clock and bill, so tests can share one simulator.
        self.workspace = uuid.uuid4().hex
        self.api_key = f"sim_test_{self.workspace}"

    def control(self, route, body=None):
        return call(f"{self.url}/_sim/{route}?workspace={self.workspace}", body)

    def test_a_billed_500_is_not_billed_again(self):
        self.control("faults", {"fault": "settled-500"})
        enrich(self.url, self.api_key, COFFEE)
        self.assertEqual(self.control("ledger")["units"], 1)
        self.assertEqual(self.control("report")["verdict"], "pass")

    def test_a_reimport_is_deduplicated(self):
        enrich(self.url, self.api_key, COFFEE)
        self.control("clock", {"advance": "21d"})
        self.assertTrue(enrich(self.url, self.api_key, COFFEE)["deduplicated"])


if __name__ == "__main__":
    unittest.main()
