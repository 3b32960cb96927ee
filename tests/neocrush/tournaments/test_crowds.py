"""A tournament at its largest, and what a slow site does to its players."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import backlog, presence
from crosshoc_site.foundation.realtime.audience import Audience
from neocrush.matches.models import Match
from neocrush.tournaments import services
from neocrush.tournaments.models import MAX_ENTRANTS, Entrant, Tournament
from neocrush.tournaments.views import tournament_region
from tests.neocrush.tournaments.test_tournaments import Cup


def checked_in(count, form):
    cup = Tournament.objects.create(name="Open", format=form, max_players=count)
    users = User.objects.bulk_create(User(username=f"{form}{count}-{n + 1}") for n in range(count))
    Entrant.objects.bulk_create(Entrant(tournament=cup, user=u, is_checked_in=True) for u in users)
    return cup, users


@pytest.mark.both_databases
@pytest.mark.parametrize("form", ["swiss", "knockout"])
def test_the_largest_field_is_drawn_at_once_and_each_sees_their_own_part(
    form, staff, client, django_assert_max_num_queries
):
    cup, users = checked_in(MAX_ENTRANTS, form)
    # SQLite takes its rows in batches.
    with django_assert_max_num_queries(40):
        services.start(cup.pk, staff)
    assert Match.objects.filter(pairing__tournament=cup).count() == MAX_ENTRANTS // 2

    audience = Audience([user.pk for user in users], cup.get_absolute_url())
    pages = tournament_region.draw_for(audience, tournament_id=cup.pk)
    assert max(map(len, pages.values())) < 25_000
    games = dict(Match.objects.values_list("seats__user", "pk"))
    for user in users:
        assert re.findall(r'id="own-game" href="[^"]*/([\w-]+)"', pages[user.pk]) == [
            str(games[user.pk])
        ]
        assert pages[user.pk].count(f'id="game-{games[user.pk]}"') == 1
    seeds = re.findall(r"Seed (\d+)", pages[users[99].pk])
    assert list(map(int, seeds)) == [*range(1, 17), *range(98, 103)]

    last = client.get(cup.get_absolute_url(), {"page": 16, "games": 11})
    assertContains(last, "Seed 256")
    assertContains(last, "Games 121 to 128 of 128")


@pytest.fixture
def crawl(clock, wait, monkeypatch):
    """Seconds in which pages wait for their turn, though the heartbeat goes on."""

    def crawl(seconds, waited=4):
        with monkeypatch.context() as patch:
            patch.setattr(backlog, "longest_wait", lambda: waited)
            for _ in range(seconds // 2):
                clock.shift(2)
                presence.beat()
                wait(0)

    return crawl


def test_a_clock_starts_when_the_board_is_dealt_however_late(staff, clock, wait):
    table = Cup(staff, clock, 2).fill().tables()["p1"]
    wait(28)
    assert table.game["status"] == "active"
    assert Match.objects.get().seats.first().ends_at == timezone.now() + timedelta(seconds=60)


def test_a_countdown_waits_while_pages_do(staff, clock, crawl):
    table = Cup(staff, clock, 2).fill().tables()["p1"]
    crawl(60)
    assert table.game["status"] == "waiting"
    crawl(12, waited=0)
    assert table.game["status"] == "active"


@pytest.mark.parametrize(("slow_for", "withdrawn"), [(4, [False, True]), (14, [False, False])])
def test_nobody_is_a_no_show_for_the_sites_slowness(staff, clock, crawl, slow_for, withdrawn):
    cup = Cup(staff, clock, 2).fill()
    crawl(20, waited=0)
    cup.tables()["p1"].swap()
    crawl(slow_for)
    crawl(32 - slow_for, waited=0)
    assert [each["withdrawn"] for each in cup.state["players"]] == withdrawn
    assert cup.state["status"] == ("completed" if any(withdrawn) else "active")
