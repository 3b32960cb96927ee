"""Bringing a database up to this release, whether it is empty or was left by an older one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import Group
from django.core.files import locks as file_locks
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from catalog import derived
from catalog.models import CatalogState
from catalog.refreshing import refresh_outdated_keys
from crosshoc_site.foundation.background.collecting import collecting_seldom

STARTING_LOCK = 0xC2055

# What migrations give an empty database besides its tables.
FIRST_CONTENTS = [
    ("catalog.migrations.0002_genres", "add_genres"),
    ("catalog.migrations.0003_discovery", "index_search_terms"),
    ("crosshoc_site.support.migrations.0002_curator_group", "add_group"),
    ("crosshoc_site.support.migrations.0003_policies", "add_policies"),
]


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """For what only one of several processes that start together should do."""
    with (settings.DATA_DIR / "start.lock").open("w") as file, ExitStack() as locks:
        if connection.vendor == "postgresql":
            cursor = locks.enter_context(connection.cursor())
            cursor.execute("SELECT pg_advisory_lock(%s)", [STARTING_LOCK])
            locks.callback(cursor.execute, "SELECT pg_advisory_unlock(%s)", [STARTING_LOCK])
        else:
            file_locks.lock(file, file_locks.LOCK_EX)
        yield


def is_up_to_date() -> bool:
    """Whether `upgrade` would have nothing to do. It writes nothing."""
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return False
    return CatalogState.objects.filter(keys_version=derived.VERSION).exists()


@collecting_seldom()
@one_at_a_time()
def upgrade() -> None:
    executor = MigrationExecutor(connection)
    if not connection.introspection.table_names():
        _create_from_models(executor)
    elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0)
    refresh_outdated_keys()


def _create_from_models(executor: MigrationExecutor) -> None:
    """Replaying every migration takes several times as long. A test holds the two alike."""
    models = [model for model in apps.get_models() if not model._meta.proxy]
    # Django's own migrations give the table of a group's permissions a wider id than its model has.
    migrated = executor.loader.project_state(executor.loader.graph.leaf_nodes("auth")).apps
    models[models.index(Group)] = migrated.get_model("auth.Group")
    record: Any = executor.recorder.Migration
    with connection.schema_editor() as editor:
        for model in [record, *models]:
            editor.create_model(model)
        for module, name in FIRST_CONTENTS:
            getattr(import_module(module), name)(apps, editor)
        executor.recorder.migration_qs.bulk_create(
            record(app=app, name=name) for app, name in executor.loader.disk_migrations
        )
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
