"""Which tests a run takes, in what order, and how long its soaks are."""

import os

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from crosshoc_site.foundation.background.call_stack import on_a_large_stack
from tests.databases import HAS_SERVICES, URL
from tests.servers import remove_templates

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="add the tests marked slow, as CI does")
    parser.addoption("--soak", action="store_true", help="as --slow, with every soak run whole")


def pytest_configure(config):
    if config.getoption("soak"):
        os.environ["TEST_HALTING_PAGES"] = "on"


@pytest.fixture(scope="session")
def soak(pytestconfig):
    """Chooses between the whole of something long, for `make test-all`, and a slice of it."""
    return lambda whole, part: whole if pytestconfig.getoption("soak") else part


@pytest.fixture(scope="session")
def share(soak):
    """All cases in `make test-all`. Otherwise CI's two databases each take every other one."""
    return lambda cases: soak(list(cases), list(cases)[bool(URL) :: 2])


def pytest_report_header():
    if HAS_SERVICES:
        return "running on PostgreSQL and Redis"
    return "tests of several server processes are deselected: they need DATABASE_URL and REDIS_URL"


def pytest_itemcollected(item):
    """As a server runs each request."""
    item.setup, item.runtest = on_a_large_stack(item.setup), on_a_large_stack(item.runtest)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    is_wanted = {
        "needs_services": HAS_SERVICES,
        "needs_pgvector": "PGVECTOR_URL" in os.environ,
        "slow": config.getoption("slow") or config.getoption("soak"),
        "soak": config.getoption("soak"),
    }
    left_out = [i for i in items if not all(is_wanted.get(m.name, True) for m in i.iter_markers())]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]
    # However they are shuffled, these stay together, since each folder shares a server. They are
    # the slowest too, and starting with them leaves quick tests to even out the workers' ends.
    first = {"browser": 0, "live": 1, "install": 2, "promises": 2, "guards": 2}
    items.sort(key=lambda item: first.get(item.path.parent.name, 3))
    # This alone needs no new site, so it has a core while the others wait for theirs.
    items.sort(key=lambda item: item.path.name != "test_stored_site.py")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure: {report.longrepr}"
    return report


def pytest_unconfigure(config):
    if not hasattr(config, "workerinput"):
        remove_templates()
