"""Feedback and refund requests in every state, through the migrations that make threads of them.

tests/promises/ runs the same migrations on both databases, with the released site's own rows.
"""

import json

import pytest

from tests.promises import release
from tests.servers import empty_site

pytestmark = pytest.mark.slow

UPGRADE = """
import json
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

loader = MigrationLoader(connection)
old = loader.project_state(list(loader.applied_migrations)).apps.get_model
old("support", "Feedback").objects.create(message="Two\\nlines", email="v@a.org", is_handled=True)
asked = old("deck", "Concern").objects.get()
same = {"order": asked.order, "payment": asked.payment, "closed_at": asked.created_at}
for key, kind, answer in [("a", "asked", "No."), ("b", "asked", ""), ("c", "failed", "Paid.")]:
    type(asked).objects.create(key=key, kind=kind, details=key, answer=answer, **same)
group = old("auth", "Group").objects.create(name="Till")
group.permissions.set(old("auth", "Permission").objects.filter(codename="change_concern"))
call_command("migrate", "support", verbosity=0)

from django.contrib.auth.models import Permission
from crosshoc_site.support.models import Thread
from deck.models import OrderProblem

said = lambda thread: [f"{each.kind}: {each.text}" for each in thread.messages.all()]
rows = Thread.objects.order_by("id")
threads = [[t.subject, t.state, t.email, bool(t.open_request), said(t)] for t in rows]
held = Permission.objects.filter(content_type__app_label="support", group__isnull=False)
rights = sorted(held.values_list("group__name", "codename"))
print(json.dumps([threads, rights, [each.key for each in OrderProblem.objects.all()]]))
"""


def test_every_row_and_right_arrives(tmp_path):
    with empty_site(tmp_path) as site:
        release.put_in_place(site)
        threads, rights, problems = json.loads(release.said(site.python(UPGRADE)).splitlines()[-1])
    idea, refund = "More puzzles, please.", "Refund of Moss Lantern"
    assert threads == [
        [idea, "waiting", "ada@example.org", False, [f"customer: {idea}"]],
        ["Two lines", "closed", "v@a.org", False, ["customer: Two\nlines"]],
        [refund, "waiting", "", True, ["customer: One copy too many."]],
        [refund, "closed", "", False, ["customer: a", "staff: No."]],
        [refund, "closed", "", False, ["customer: b", "note: This has been refunded."]],
    ]
    assert rights == [
        ["Curator", "change_thread"],
        ["Curator", "view_thread"],
        ["Till", "change_order_thread"],
    ]
    assert problems == ["c"]
