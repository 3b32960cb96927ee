from uuid import uuid4

import pytest
import time_machine
from django.contrib.auth.models import Group
from django.db import connection
from django.test import Client

from crosshoc_site.foundation.database.jit import turn_off_jit
from tests import WEDNESDAY_NOON
from tests.factories import Api, make_user
from tests.servers import new_site

pytest_plugins = ["tests.billing", "tests.fake_messages", "tests.running", "tests.steady"]


@pytest.fixture(scope="session")
def django_db_setup(tmp_path_factory, django_db_blocker):
    """A copy of a new site's database, which spares each worker the migrations."""
    with new_site(tmp_path_factory.mktemp("database")) as site:
        connection.settings_dict["NAME"] = site.database_name
        with django_db_blocker.unblock():
            turn_off_jit()
        yield
        connection.close()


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
