"""Copy this file beside your tests, and ask for the `sim` fixture.

It runs the program that NORYO_SIM_BIN names, or else your project's own `noryo-sim`, or else the one on your PATH.
"""

import json
import os
import shutil
import subprocess
import urllib.error
import urllib.request
import uuid
from pathlib import Path

import pytest

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Sim:
    """One test's workspace, with its own faults, clock and bill. Give your client `url` and `api_key`."""

    def __init__(self, url):
        self.url = url
        self.workspace = uuid.uuid4().hex
        self.api_key = f"sim_test_{self.workspace}"

    def control(self, route, body=None):
        """Calls the control API: a POST if there is a body, else a GET."""
        url = f"{self.url}/_sim/{route}{'&' if '?' in route else '?'}workspace={self.workspace}"
        try:
            with DIRECT.open(url, None if body is None else json.dumps(body).encode(), timeout=30) as response:
                is_text = response.headers.get_content_type() == "text/plain"
                return response.read().decode() if is_text else json.load(response)
        except urllib.error.HTTPError as error:
            raise ValueError(f"noryo-sim refused {route}: {json.load(error)['detail']}") from None

    def inject(self, rule, **options):
        """Arms a rule, such as "slow-engine:delay=3s,times=2", or a fault with its options as keywords: delay="3s"."""
        self.control("faults", {"fault": rule, **options} if options else rule)

    def units(self):
        return self.control("ledger")["units"]

    def verify(self):
        verdict = self.control("report")["verdict"]
        assert verdict == "pass", f"noryo-sim's verdict is {verdict}"


@pytest.fixture(scope="session")
def noryo_sim_url():
    folders = [str(folder / "node_modules" / ".bin") for folder in Path(__file__).resolve().parents]
    program = shutil.which(os.environ.get("NORYO_SIM_BIN", "noryo-sim"), path=os.pathsep.join(folders + os.get_exec_path()))
    if program is None:
        pytest.fail("noryo-sim was not found. Install it in your project, or set NORYO_SIM_BIN.", pytrace=False)
    # It stops when its standard input closes, so it ends even if pytest is killed.
    command = [program, "serve", "--port", "0", "--json", "--quiet", "--exit-with-parent"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        line = process.stdout.readline()
        if not line:
            pytest.fail("noryo-sim did not start. Its error is in the captured stderr.", pytrace=False)
        yield json.loads(line)["url"]


@pytest.fixture
def sim(noryo_sim_url):
    return Sim(noryo_sim_url)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    """Adds the timeline to the report of a test that failed."""
    report = (yield).get_result()
    sim = getattr(item, "funcargs", {}).get("sim")
    if report.when == "call" and report.failed and isinstance(sim, Sim):
        report.sections.append(("noryo-sim", sim.control("report?format=text&wait=0s")))
