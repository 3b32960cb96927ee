"""Bringing a database up to this release, whether it is empty or was left by an older one."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from catalog.refreshing import refresh_outdated_keys
from crosshoc_site.common.collecting import collecting_seldom


@collecting_seldom()
def upgrade() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0)
    refresh_outdated_keys()
