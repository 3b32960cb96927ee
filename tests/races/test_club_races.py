from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from neocrush.achievements.services import review
from neocrush.clubs import access
from neocrush.clubs.models import Role
from neocrush.clubs.services import clubs, members
from neocrush.matches import deadlines
from neocrush.matches.models import Match, Seat
from neocrush.matches.swaps import record_swap
from neocrush.play.settle import settle
from neocrush.rewards.models import Trophy
from tests.factories import make_user, start_practice
from tests.races.test_races import first_swap, together

pytestmark = pytest.mark.both_databases


@pytest.fixture
def club(member):
    club = clubs.found(member, {"name": "Gem Club"})
    for number in range(5):
        club.memberships.create(user=make_user(f"p{number}"), role=Role.MEMBER)
    return club


def test_a_club_handed_to_many_at_once_has_one_owner(club, member):
    def hand_over(membership):
        with access.changing(club.pk, member) as rights:
            members.hand_over(rights, membership.pk)

    together(*(partial(hand_over, each) for each in club.memberships.exclude(user=member)))
    assert sorted(club.memberships.values_list("role", flat=True)) == [
        *["member"] * 4,
        "organiser",
        "owner",
    ]


def test_games_that_settle_together_fill_a_goal_and_unlock_once(club, settings):
    settings.RATE_LIMITS, now = False, timezone.now()
    club.goals.create(
        title="Six", measure="games", target=6, starts_at=now, ends_at=now + timedelta(days=1)
    )
    users = [each.user for each in club.memberships.all()]
    for user in users:
        record_swap(first_swap(start_practice(user, time_limit=60), user))
    Seat.objects.update(ends_at=timezone.now())
    Match.objects.update(due_at=timezone.now())
    deadlines.advance_due_games()
    together(
        *(partial(settle, game.pk) for game in Match.objects.all()),
        *(partial(review, user) for user in users),
    )
    assert (Trophy.objects.count(), club.posts.filter(text__contains="its goal").count()) == (6, 1)
    assert {user.notifications.filter(text__contains="First Spark").count() for user in users} == {
        1
    }
