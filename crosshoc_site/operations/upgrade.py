"""Bringing a database up to this release, whether it is empty or was left by an older one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks as file_locks
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from catalog import derived
from catalog.editions.rules import group_by_rules
from catalog.models import CatalogState
from catalog.refreshing import refresh_outdated_keys
from crosshoc_site.foundation.database.jit import turn_off_jit
from crosshoc_site.foundation.database.locks import advisory_lock
from crosshoc_site.foundation.files import joining
from deck.startup import check_settings_fit
from deck.stock import units

STARTING_LOCK = 0xC2055


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """For what only one of several processes that start together should do."""
    if connection.vendor == "postgresql":
        with advisory_lock(STARTING_LOCK):
            yield
    else:
        with (settings.DATA_DIR / "start.lock").open("w") as file:
            file_locks.lock(file, file_locks.LOCK_EX)
            yield


def _needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def is_up_to_date() -> bool:
    """Whether `upgrade` would have nothing to do. It writes nothing."""
    if _needs_migrating():
        return False
    return CatalogState.objects.filter(keys_version=derived.VERSION).exists()


@one_at_a_time()
def upgrade_tables(announce: Callable[[str], object] = str) -> None:
    turn_off_jit()
    if _needs_migrating():
        announce("Bringing the database up to date.")
        call_command("migrate", verbosity=0)
    refresh_outdated_keys(then=group_by_rules)


def upgrade(announce: Callable[[str], object] = str) -> None:
    """Also fit what is stored to this process's settings and secret key."""
    if settings.BUCKET:
        with one_at_a_time():
            joining.join()
    upgrade_tables(announce)
    check_settings_fit()
    with one_at_a_time():
        units.encrypt_under_current_key()
