from importlib import import_module

from django.apps import apps


def run_step(migration):
    """Apply a data migration, such as "shop.migrations.0002_fill", to the test's own rows."""
    for operation in import_module(migration).Migration.operations:
        operation.code(apps, None)
