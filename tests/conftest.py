import os
from datetime import UTC, datetime
from uuid import uuid4

import pytest
import time_machine
from django.contrib.auth.models import Group
from django.test import Client
from hypothesis import settings as hypothesis_settings

from tests.factories import Api, make_user
from tests.servers import HAS_SERVICES

hypothesis_settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis_settings.load_profile("seeded")

pytest_plugins = ["tests.billing"]

WEDNESDAY_NOON = datetime(2026, 11, 18, 12, tzinfo=UTC)


def pytest_collection_modifyitems(config, items):
    if not HAS_SERVICES:
        left_out = [item for item in items if item.get_closest_marker("needs_services")]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if item not in left_out]


def pytest_report_header():
    if HAS_SERVICES:
        return "running on PostgreSQL and Redis"
    return "tests of several server processes are deselected: they need DATABASE_URL and REDIS_URL"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _own_caches(settings):
    """A prefix for each test, since emptying Redis could cost somebody else their data."""
    prefix = uuid4().hex
    settings.CACHES = {
        name: {**each, "KEY_PREFIX": prefix} for name, each in settings.CACHES.items()
    }


@pytest.fixture
def clock():
    """Time stands still at a Wednesday noon, until a test shifts it."""
    with time_machine.travel(WEDNESDAY_NOON, tick=False) as traveller:
        yield traveller


@pytest.fixture
def member(db):
    return make_user("member")


@pytest.fixture
def friend(db):
    return make_user("friend")


@pytest.fixture
def stranger(db):
    return make_user("stranger")


@pytest.fixture
def staff(db):
    return make_user("staff", is_staff=True, is_superuser=True)


@pytest.fixture
def visitor_api(db):
    return Api()


@pytest.fixture
def api(member):
    return Api(member)


@pytest.fixture
def member_client(member):
    client = Client()
    client.force_login(member)
    return client


@pytest.fixture
def staff_client(staff):
    client = Client()
    client.force_login(staff)
    return client


@pytest.fixture
def curator_client(db):
    curator = make_user("curator", is_staff=True)
    curator.groups.add(Group.objects.get(name="Curator"))
    client = Client()
    client.force_login(curator)
    return client


@pytest.fixture
def world(db, clock):
    from tests.world import furnish

    return furnish(clock)
