from importlib import import_module
from types import SimpleNamespace

from django.apps import apps

TODAY = {
    ("deck", "Concern"): ("deck", "OrderProblem"),
    ("live", "Notification"): ("notifications", "Notification"),
    ("matches", "Game"): ("matches", "Match"),
}


def run_step(migration):
    """Apply a data migration, such as "shop.migrations.0002_fill", to the test's own rows."""
    models = SimpleNamespace(get_model=lambda *name: apps.get_model(*TODAY.get(name, name)))
    for operation in import_module(migration).Migration.operations:
        operation.code(models, None)
