"""Names the cause of an error that comes from the disk, the database or the bucket."""

import errno
import re
import time
from collections.abc import Iterator
from enum import StrEnum

import psycopg
from django.db import InterfaceError, OperationalError

from crosshoc_site.foundation.web.refusals import Unavailable

REMEMBERED_SECONDS = 30


class BucketError(OSError):
    """The object store has failed."""


class BucketRefusal(BucketError):
    """It works, but not with these keys or this bucket."""


class Fault(StrEnum):
    """The values are what `/healthz` says."""

    DISK_FULL = "disk full"
    DISK_FAILING = "disk failing"
    READ_ONLY = "storage read-only"
    BUSY = "database busy"
    UNREACHABLE = "database unreachable"
    BUCKET = "bucket failing"


_SENTENCES = {
    Fault.DISK_FULL: "The server's disk is full, so that was not saved. Try again later.",
    Fault.DISK_FAILING: "The server could not read or write its disk. Try again later.",
    Fault.READ_ONLY: "The server's storage is read-only, so that was not saved. Try again later.",
    Fault.BUSY: "The database is too busy. Try again shortly.",
    Fault.UNREACHABLE: "The site cannot connect to its database. Try again shortly.",
    Fault.BUCKET: "The site cannot reach its file storage. Try again shortly.",
}
_BY_ERRNO = {
    errno.ENOSPC: Fault.DISK_FULL,
    errno.EDQUOT: Fault.DISK_FULL,
    errno.EFBIG: Fault.DISK_FULL,
    errno.EIO: Fault.DISK_FAILING,
    errno.EROFS: Fault.READ_ONLY,
}
# How SQLite's names for errors, and PostgreSQL's SQLSTATE codes, begin. The first match counts.
_BY_CODE = {
    ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "53100"): Fault.DISK_FULL,
    ("SQLITE_IOERR", "SQLITE_CANTOPEN", "58030"): Fault.DISK_FAILING,
    ("SQLITE_READONLY", "25006"): Fault.READ_ONLY,
    ("SQLITE_BUSY", "SQLITE_LOCKED", "40", "53300", "55P03", "57014"): Fault.BUSY,
    ("08", "57P"): Fault.UNREACHABLE,
}
# Only words tell a full pool, or a server with no connection to spare, from one that is down.
_BUSY_WORDS = re.compile(
    "query_wait_timeout|max_client_conn|too many (clients|connections)|slots are reserved"
)
_LASTING = {Fault.DISK_FULL, Fault.DISK_FAILING, Fault.READ_ONLY}

_met_at: dict[Fault, float] = {}


def diagnose(error: BaseException | None) -> Fault | None:
    """None for any other error. What is found is remembered for `recent_write_fault`."""
    fault = next(filter(None, map(_fault_in, _chain(error))), None)
    if fault in _LASTING:
        _met_at[fault] = time.monotonic()
    return fault


def first_cause(error: BaseException) -> BaseException:
    """The error in the chain that shows the fault, and so has the system's own words for it."""
    return next(filter(_fault_in, _chain(error)), error)


def refusal_for(error: BaseException | None) -> Unavailable | None:
    fault = diagnose(error)
    return Unavailable(_SENTENCES[fault]) if fault else None


def refusal_on_a_socket(error: BaseException) -> Unavailable:
    """Whatever the cause, the code tells a client that it may send its message again."""
    return refusal_for(error) or Unavailable("Something went wrong on our side. Try again.")


def recent_write_fault() -> Fault | None:
    """The database's disk may be on another machine, where only a failed write shows its state."""
    since = time.monotonic() - REMEMBERED_SECONDS
    return next((fault for fault, at in dict(_met_at).items() if at > since), None)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Earliest first, since a rollback or a session may fail in turn and hide what began it."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        first = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        error = first or error.__cause__ or error.__context__
    return reversed(chain)


def _fault_in(error: BaseException) -> Fault | None:
    if isinstance(error, BucketError):
        return Fault.BUCKET
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno or 0)
    if isinstance(error, psycopg.OperationalError) and _BUSY_WORDS.search(str(error)):
        return Fault.BUSY
    if code := getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None):
        return next((fault for starts, fault in _BY_CODE.items() if code.startswith(starts)), None)
    # psycopg has no code for a connection that could not be made, or that was lost.
    is_uncoded = getattr(error.__cause__, "sqlstate", "") is None
    is_lost = is_uncoded and isinstance(error, OperationalError | InterfaceError)
    return Fault.UNREACHABLE if is_lost else None
