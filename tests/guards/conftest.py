from contextlib import contextmanager

import pytest
from django.contrib import admin
from django.db import transaction
from django.test import Client
from django.urls import reverse

from tests.guards.routes import ROLES


@pytest.fixture(autouse=True)
def _no_limits(settings):
    settings.RATE_LIMITS = False


@pytest.fixture
def send(world):
    """Sends as one of the roles, and undoes whatever that changes."""
    cookies = {}
    for role in ROLES:
        client = Client()
        if role == "guest":
            client.post("/neo-crush/games", {"mode": "practice"})
        elif role != "visitor":
            client.force_login(getattr(world, role))
        cookies[role] = {name: each.value for name, each in client.cookies.items()}

    def send(role, method, address, body="", **options):
        client = Client(raise_request_exception=False, **options)
        client.cookies.load(cookies[role])
        is_api = address.startswith("/api/")
        kind = "application/json" if is_api else "application/x-www-form-urlencoded"
        with undone():
            return client.generic(method, address, body or "{}" * is_api, kind)

    send.cookies = cookies
    return send


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def filled(line, world):
    """A line of the table as its method, address and body."""
    return [*line.format(w=world).split(" ", 2), ""][:3]


def admin_pages(model):
    name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
    row = model._default_manager.order_by("pk").first()
    of_row = ["change", "history", "delete"] if row else []
    return [reverse(f"{name}_{page}") for page in ("changelist", "add")] + [
        reverse(f"{name}_{page}", args=[row.pk]) for page in of_row
    ]


def admin_models():
    return {model._meta.label_lower: model for model in admin.site._registry}
