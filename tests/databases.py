"""PostgreSQL databases of a run's own. Without DATABASE_URL a site has a SQLite file instead."""

import os
from contextlib import contextmanager
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg

URL = os.environ.get("DATABASE_URL")
HAS_SERVICES = bool(URL and os.environ.get("REDIS_URL"))
# Inherited by the workers, so that one name marks everything that the run makes.
RUN = os.environ.setdefault("TEST_RUN", f"crosshoc_test_{uuid4().hex[:12]}")


def _execute(sql, parameters=None):
    with psycopg.connect(URL, autocommit=True) as connection:
        cursor = connection.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else None


def create(name, template=None):
    """Return the environment that leads to it."""
    if not URL:
        return {}
    source = f"{RUN}_{template}" if template else "template1"
    _execute(f"CREATE DATABASE {RUN}_{name} TEMPLATE {source}")
    return {"DATABASE_URL": urlsplit(URL)._replace(path=f"/{RUN}_{name}").geturl()}


def drop(start=""):
    """Drop each of the run's databases whose name starts so."""
    listing = "SELECT datname FROM pg_database WHERE starts_with(datname, %s)"
    for [name] in _execute(listing, [f"{RUN}_{start}"]) if URL else ():
        _execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def own_database(template=None):
    try:
        yield create(name := uuid4().hex, template)
    finally:
        drop(name)
