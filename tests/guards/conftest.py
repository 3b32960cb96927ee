from contextlib import contextmanager

import pytest
from django.contrib import admin
from django.db import transaction
from django.test import Client
from django.urls import reverse

from tests.guards.routes import ROLES, ROUTES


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
        with undone():
            return client.generic(method, address, *body_and_type(address, body))

    send.cookies = cookies
    return send


@pytest.fixture
def pages(world, send):
    """Each page of the table as the member or else staff get it, and each of the admin's."""
    asked = [
        ("member" if "member" in who else "staff", filled(line, world)[1])
        for line, who in ROUTES.items()
        if line.startswith("GET ") and " /api" not in line
    ]
    asked += [("visitor", f"/accounts/{page}/") for page in ("login", "signup", "password/reset")]
    asked += [("member", "/?filters=open"), ("staff", f"/neo-crush/tournaments/{world.cup_id}")]
    asked += [("staff", page) for model in admin_models().values() for page in admin_pages(model)]
    answers = [(role, address, send(role, "GET", address)) for role, address in asked]
    return [each for each in answers if each[2].get("Content-Type", "").startswith("text/html")]


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def filled(line, world):
    """A line of the table as its method, address and body."""
    return [*line.format(w=world).split(" ", 2), ""][:3]


def body_and_type(address, body):
    if address.startswith("/api/"):
        return body or "{}", "application/json"
    return body, "application/x-www-form-urlencoded"


def admin_pages(model):
    name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
    row = model._default_manager.order_by("pk").first()
    of_row = ["change", "history", "delete"] if row else []
    return [reverse(f"{name}_{page}") for page in ("changelist", "add")] + [
        reverse(f"{name}_{page}", args=[row.pk]) for page in of_row
    ]


def admin_models():
    return {model._meta.label_lower: model for model in admin.site._registry}
