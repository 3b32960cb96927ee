"""Whoever loses something by another member's request is told.

A loss is a row of theirs that goes, or a game or tournament of theirs that is called off. A club's
buttons are tried in `clubs/test_consequences.py`.
"""

import pytest
from django.db import connection
from django.test import Client

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.models import Notification
from deck import access
from neocrush.activities.models import Contribution
from neocrush.matches.choices import Status
from neocrush.matches.models import Seat
from neocrush.tournaments.models import Entrant
from tests.factories import Api
from tests.guards.conftest import body_and_type, filled, undone
from tests.guards.routes import ROUTES

ACTORS = {"member", "curator"}
# Nobody needs to hear that a review has gone with their report of it. Moderators work in silence.
UNTOLD = {"reviews_reviewreport", "reviews_review"}


def holdings():
    """As (member, table, row)."""
    links = [each for each in User._meta.get_fields(include_hidden=True) if each.one_to_many]
    parts = [
        f"SELECT {link.field.column}, '{table.db_table}', CAST({table.pk.column} AS TEXT)"
        f" FROM {table.db_table} WHERE {link.field.column} IS NOT NULL"
        for link in links
        for table in [link.related_model._meta]
    ]
    with connection.cursor() as cursor:
        rows = cursor.execute(" UNION ALL ".join(parts)).fetchall()
    seats = Seat.objects.filter(user__isnull=False).exclude(game__status=Status.CANCELLED)
    entries = Entrant.objects.exclude(tournament__status=Status.CANCELLED)
    rows += [(seat.user_id, "game", seat.pk) for seat in seats]
    rows += [(each.seat.user_id, "goal", each.pk) for each in Contribution.objects.all()]
    return {*rows, *((entry.user_id, "tournament", entry.pk) for entry in entries)}


@pytest.mark.slow
def test_every_request_that_takes_something_from_another(world, send):
    access.take_seat(world.friend, world.seat.token)
    Api(world.stranger).post(f"/neo-crush/games/{world.room.id}/join")
    Notification.objects.all().delete()
    held, told, untold = holdings(), set(), {}
    changing = [(line, who) for line, who in ROUTES.items() if not line.startswith("GET ")]
    for line, role in [(line, role) for line, who in changing for role in who & ACTORS]:
        (method, address, body), client = filled(line, world), Client()
        client.cookies.load(send.cookies[role])
        with undone():
            client.generic(method, address, *body_and_type(address, body))
            lost = {each[:2] for each in held - holdings() if each[0] != getattr(world, role).pk}
            heard = set(Notification.objects.values_list("user", flat=True))
        told |= {what for member, what in lost if member in heard}
        untold |= {what: line for member, what in lost if member not in heard}
    assert untold.keys() == UNTOLD, untold
    assert told >= {"deck_leaseseat", "game", "tournament", "community_hunter", "goal"}
