"""A refusal names its real cause."""

import asyncio
import resource
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import httpx
import psycopg
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.test import Client
from pytest_django.asserts import assertContains
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from catalog.pictures import picture_storage
from crosshoc_site.foundation.background.jobs import Job, Pool
from crosshoc_site.foundation.background.scheduler import Scheduler
from crosshoc_site.foundation.database import faults
from crosshoc_site.operations import monitoring
from crosshoc_site.server.bridge import PageBridge
from tests import PASSWORD
from tests.processes import eventually

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db")]

FEEDBACK = {"topic": "idea", "message": "Kites"}


@pytest.fixture(autouse=True)
def _no_earlier_fault(monkeypatch):
    monkeypatch.setattr(faults, "_met_at", {})


def writes_failing(on_sqlite, on_postgres, table=""):
    """The errors are a real database's. The one that the tests share is never really filled."""

    def run(execute, sql, params, many, context):
        if not (sql.startswith(("INSERT", "UPDATE")) and table in sql):
            return execute(sql, params, many, context)
        if connection.vendor == "postgresql":
            return execute(f"DO $$ BEGIN RAISE {on_postgres}; END $$", None, False, context)
        with closing(sqlite3.connect(":memory:")) as small, connection.wrap_database_errors:
            return small.executescript(f"PRAGMA {on_sqlite}; CREATE TABLE anything (a)")

    return connection.execute_wrapper(run)


def full_disk(table=""):
    return writes_failing("max_page_count = 1", "disk_full", table)


def test_a_full_disk_is_named_on_a_page_and_by_the_health_check(client, monkeypatch):
    with transaction.atomic(), full_disk():
        assertContains(client.post("/feedback", FEEDBACK), "disk is full", status_code=503)
    assertContains(client.get("/healthz"), "disk full", status_code=503)
    monkeypatch.setattr(faults, "REMEMBERED_SECONDS", 0)
    assert client.get("/healthz").status_code == 200


def test_a_full_disk_is_named_by_the_api(client, member):
    with full_disk():
        login = {"username": "member", "password": PASSWORD}
        response = client.post("/api/auth/login", login, "application/json")
    assert response.status_code == 503
    assert "disk is full" in response.json()["error"]["message"]


def test_a_session_that_a_full_disk_loses_is_no_bad_request(member_client, settings):
    settings.SESSION_SAVE_EVERY_REQUEST = True
    with full_disk("django_session"):
        assertContains(member_client.get("/support"), "disk is full", status_code=503)


def test_a_read_only_database_is_named(client):
    with writes_failing("query_only = on", "read_only_sql_transaction"):
        assertContains(client.post("/feedback", FEEDBACK), "read-only", status_code=503)


def test_a_wrong_query_is_not_blamed_on_the_database(client):
    client.raise_request_exception = False
    with writes_failing("query_only = off; SELECT * FROM missing", "undefined_table"):
        assertContains(client.post("/feedback", FEEDBACK), "on our side", status_code=500)


def test_the_health_check_fails_on_a_full_data_folder(client, monkeypatch):
    assert client.get("/healthz").json() == {"status": "ok"}
    monkeypatch.setattr(monitoring, "MIN_FREE_BYTES", 2**80)
    assertContains(client.get("/healthz"), "disk full", status_code=503)


@contextmanager
def no_file_can_grow():
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("storage", [lambda: default_storage, picture_storage])
def test_a_picture_that_does_not_fit_leaves_no_file(storage, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    with pytest.raises(OSError, match="too large") as failure, no_file_can_grow():
        storage().save("a.webp", ContentFile(b"picture"))
    assert faults.diagnose(failure.value) == faults.Fault.DISK_FULL
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("form", "host", "cause"),
    [
        ({"message": "x" * 3 * 2**20}, "localhost", "2.5 MB of text"),
        ({"topic": ["idea"] * 1001}, "localhost", "1,000 fields"),
        ({}, "pages:8000", "CROSSHOC_SITE_URL"),
    ],
    ids=["size", "fields", "host"],
)
def test_a_bad_request_is_told_its_own_cause_alone(client, form, host, cause):
    response = client.post("/feedback", form, headers={"Host": host})
    assertContains(response, cause, status_code=400)
    assert ("CROSSHOC_SITE_URL" in response.text) == (host != "localhost")


@pytest.mark.parametrize(
    ("headers", "cause"),
    [
        ({"Origin": "https://example.org"}, "another address"),
        ({}, "without its cookie"),
        ({"Cookie": f"csrftoken={'x' * 32}"}, "has expired"),
    ],
)
def test_a_form_that_is_not_accepted_is_told_why(headers, cause):
    response = Client(enforce_csrf_checks=True).post("/feedback", FEEDBACK, headers=headers)
    assertContains(response, cause, status_code=403)


@pytest.mark.parametrize(
    ("proxy", "visitor"), [("127.0.0.1", "2001:db8::7"), ("127.0.0.2", "127.0.0.2")]
)
def test_a_proxy_that_is_not_believed_is_named_in_the_log(settings, caplog, proxy, visitor):
    settings.SECURE_SSL_REDIRECT = True

    def pages(environ, start_response):
        start_response("200 OK", [])
        return [f"For {environ['REMOTE_ADDR']}".encode()]

    line = httpx.ASGITransport(ProxyHeadersMiddleware(PageBridge(pages)), client=(proxy, 9))
    visit = httpx.AsyncClient(transport=line, headers={"X-Forwarded-For": "2001:db8::7"})
    with ThreadPoolExecutor(1) as thread:
        said = thread.submit(asyncio.run, visit.get("http://localhost/")).result().text
    assert said == f"For {visitor}"
    assert (f"{proxy} in FORWARDED_ALLOW_IPS" in caplog.text) == (visitor == proxy)


@pytest.mark.needs_services
def test_a_job_does_not_meet_an_outage_that_is_over(caplog):
    rounds = []

    def lose_the_connection():
        with connection.cursor() as cursor:
            rounds.append(cursor.execute("SELECT pg_backend_pid()").fetchone())
        with psycopg.connect(**connection.get_connection_params()) as other:
            other.execute("SELECT pg_terminate_backend(%s, 5000)", rounds[-1])

    with Scheduler([Pool(1, [Job("Lose the connection", lose_the_connection, 0.01)])]):
        eventually(lambda: len(rounds) > 1)
    assert caplog.messages == []
