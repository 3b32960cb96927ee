"""What a pooler in transaction mode could break. test_compose.py runs a whole site behind one."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, nullcontext, suppress
from datetime import UTC, datetime
from threading import Barrier

import psycopg
import pytest
from django.db import Error, connection, connections

from crosshoc_site import environment
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.database.faults import Fault, diagnose
from crosshoc_site.foundation.database.jit import turn_off_jit
from crosshoc_site.foundation.database.streaming import streaming
from crosshoc_site.operations.backups.saving import _one_moment
from crosshoc_site.operations.upgrade import one_at_a_time
from tests.databases import own_database
from tests.pooler import FORGETFUL, Pooler
from tests.processes import eventually, free_port

pytestmark = pytest.mark.needs_services


@pytest.fixture
def direct():
    with own_database() as database:
        url = database["DATABASE_URL"]
        with psycopg.connect(url, autocommit=True) as own:
            own.url = url
            yield own


@pytest.fixture
def behind(direct, monkeypatch, django_db_blocker, tmp_path):
    """Starts a pooler, to which Django's connections then lead in every thread."""
    with ExitStack() as stack:

        def behind(url=direct.url, **settings):
            pooler = stack.enter_context(Pooler(url, **FORGETFUL | settings))
            monkeypatch.setenv("DATABASE_URL", pooler.url())
            usual = connections["default"]
            pooled = usual.settings_dict | environment.database(tmp_path)
            monkeypatch.setitem(connections.settings, "default", pooled)
            stack.callback(connections.__setitem__, "default", usual)
            connections["default"] = connections.create_connection("default")
            stack.callback(connection.close)
            return pooler

        stack.enter_context(django_db_blocker.unblock())
        yield behind


def ask(sql):
    with connection.cursor() as cursor:
        return cursor.execute(sql).fetchone()[0]


def test_starts_take_turns_and_those_who_wait_leave_room_in_the_pool(behind, direct):
    behind(pool_size=2)
    direct.execute("CREATE TABLE turns AS SELECT 0 AS taken")
    together = Barrier(6)

    def start(_):
        together.wait()
        with closing(connection), one_at_a_time(), connection.cursor() as cursor:
            taken = ask("SELECT taken FROM turns")
            # It waits for every snapshot, and so would hang on one that the lock had kept.
            cursor.execute("CREATE INDEX CONCURRENTLY ON turns (taken)")
            cursor.execute("UPDATE turns SET taken = %s", [taken + 1])
            return taken

    with ThreadPoolExecutor(6) as threads:
        assert sorted(threads.map(start, range(6))) == list(range(6))


def test_the_lock_outlasts_a_limit_on_idle_transactions_and_ends_with_an_error(behind, direct):
    limit = "idle_in_transaction_session_timeout = 300"
    direct.execute(f"ALTER DATABASE {direct.info.dbname} SET {limit}")
    behind()
    held = "SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database "
    held += "WHERE locktype = 'advisory' AND datname = current_database()"
    with suppress(KeyError), one_at_a_time():
        ask("SELECT pg_sleep(0.5)")
        assert ask(held) == 1
        raise KeyError
    assert eventually(lambda: ask(held) == 0)


@pytest.mark.parametrize(
    ("within", "cursors"), [(nullcontext, 0), (streaming, 1), (_one_moment, 1)]
)
def test_rows_are_all_read_and_stay_on_the_server_in_a_transaction(behind, direct, within, cursors):
    behind()
    direct.execute(f"CREATE TABLE {User._meta.db_table} AS SELECT generate_series(1, 5) AS id")
    with within():
        ids = User.objects.order_by("pk").values_list("pk", flat=True).iterator(2)
        seen = [(pk, ask("SELECT count(*) FROM pg_cursors")) for pk in ids]
    assert seen == [(pk, cursors) for pk in range(1, 6)]


def test_every_session_is_in_utc_and_without_jit_and_prepares_nothing(behind, direct):
    for setting in ("timezone = 'Asia/Tokyo'", "jit = on"):
        direct.execute(f"ALTER DATABASE {direct.info.dbname} SET {setting}")
    pooler = behind()
    turn_off_jit()
    pooler.stop()
    pooler.start()
    connection.close()
    for _ in range(10):
        assert ask("SELECT '2030-01-01'::timestamptz") == datetime(2030, 1, 1, tzinfo=UTC)
        assert ask("SHOW jit") == "off"


def fault_of_a_query():
    with pytest.raises(Error) as raised:
        ask("SELECT 1")
    return diagnose(raised.value)


@pytest.mark.parametrize(
    "limits", [{"pool_size": 1, "query_wait_timeout": 0.1}, {"max_client_conn": 1}]
)
def test_a_full_pooler_is_a_busy_database(behind, limits):
    with psycopg.connect(behind(**limits).url()) as other:
        other.execute("SELECT 1")
        assert fault_of_a_query() == Fault.BUSY


def test_a_pooler_that_is_down_or_has_no_server_is_an_unreachable_database(behind):
    pooler = behind()
    ask("SELECT 1")
    pooler.stop()
    assert fault_of_a_query() == Fault.UNREACHABLE
    behind(f"postgres://nobody@127.0.0.1:{free_port()}/none", client_login_timeout=1)
    assert fault_of_a_query() == Fault.UNREACHABLE
