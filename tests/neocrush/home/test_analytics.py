"""A history small enough to count by eye. Today is Wednesday 18 November.

                 joined   played (points a minute)            wrote in the club's chat
owner            1 Sep    20 Oct (100)
=ann             26 Oct   27 Oct (200), 3 Nov (400), 18 Nov*  17 Nov
bob              28 Oct   20 Oct (before joining), 28 Oct (600)
cy               10 Nov   18 Nov*                             10 Nov, 18 Nov
outsider                  18 Nov                              (in the lobby)

* one guild match together, with 300 and 500 points. Bob said yes to a night on 11 November.
"""

import csv
from datetime import UTC, datetime

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.privacy.erasing import erase
from neocrush.chat.models import Message
from neocrush.events.models import Event
from neocrush.matches.models import Match, Seat
from tests.factories import make_user
from tests.neocrush.clubs.conftest import Clubhouse, client_of

pytestmark = pytest.mark.both_databases


def on(day):
    return datetime.strptime(f"{day} 2026 9 +0000", "%d %b %Y %H %z").astimezone(UTC)


def played(day, mode, scores):
    game = Match.objects.create(
        mode=mode, status="completed", max_players=2, time_limit=60, finished_at=on(day)
    )
    for user, score in scores.items():
        game.seats.create(user=user, running_score=score, ending="time", ends_at=on(day))
    return game


@pytest.fixture
def house(clock, owner):
    house = Clubhouse(owner)
    house.club.memberships.update(joined_at=on("1 Sep"))
    joined = {"=ann": "26 Oct", "bob": "28 Oct", "cy": "10 Nov"}
    ann, bob, cy = (
        house.add(make_user(name), joined_at=on(day)).user for name, day in joined.items()
    )
    outsider = make_user("outsider")
    Clubhouse(outsider, "Other Club").add(ann, joined_at=on("1 Sep"))
    for day, mode, scores in [
        ("20 Oct", "battle", {owner: 100, bob: 9000}),
        ("27 Oct", "practice", {ann: 200}),
        ("28 Oct", "practice", {bob: 600}),
        ("3 Nov", "speed", {ann: 400}),
        ("18 Nov", "practice", {outsider: 9000}),
    ]:
        played(day, mode, scores)
    house.club.guild_matches.create(game=played("18 Nov", "teams", {ann: 300, cy: 500}))
    for user, day in [(ann, "17 Nov"), (cy, "10 Nov"), (cy, "18 Nov")]:
        Message.objects.create(room=house.club.chat_room, author=user, text="hi", sent_at=on(day))
    Message.objects.create(room="lobby", author=bob, text="hi", sent_at=on("17 Nov"))
    house.club.nights.create(title="Quiz").replies.create(user=bob, occasion=on("11 Nov"))
    return house


def rows_of(response):
    return list(csv.reader(b"".join(response.streaming_content).decode("utf-8-sig").splitlines()))


@pytest.fixture
def export(house, owner):
    return lambda name: [
        ",".join(row) for row in rows_of(house.get(owner, f"analytics?weeks=4&export={name}"))
    ]


def test_daily_weekly_and_monthly_active_members(export):
    header, *days = export("active")
    assert (header, len(days)) == ("Day,Daily,Weekly,Monthly", 24)
    expected = [
        "10-26,0,1,1",
        "10-27,1,1,2",
        "10-28,1,2,3",
        "11-03,1,2,3",
        "11-04,0,1,3",
        "11-10,1,1,4",
        "11-17,1,1,4",
        "11-18,2,2,4",
    ]
    assert {f"2026-{row}" for row in expected} <= set(days)


def test_games_by_mode_count_a_shared_game_once(export):
    assert export("modes")[1:] == ["Practice,2", "Speed round,1", "Team battle,1"]


def test_an_events_levels_are_counted_apart_from_custom_ones(export, owner):
    event = Event.objects.create(title="Frost", starts_at=on("1 Nov"), ends_at=on("30 Nov"))
    level = event.levels.create(title="Ice", stored_terms={}, seed="")
    for day in ("16 Nov", "17 Nov", "18 Nov"):
        level.tries.create(game=played(day, "level", {owner: 100}))
    played("18 Nov", "level", {owner: 100})
    assert export("modes")[1:4] == ["Event level,3", "Practice,2", "Custom level,1"]


def test_the_score_trend(export):
    assert export("scores")[1:] == [
        "2026-10-26,400,600",
        "2026-11-02,400,400",
        "2026-11-16,400,500",
    ]


def test_participation(export):
    assert export("participation")[1:] == [
        "2026-10-26,0,0,0",
        "2026-11-02,0,0,0",
        "2026-11-09,1,0,1",
        "2026-11-16,2,2,0",
    ]


def test_retention_by_joining_week(export):
    assert export("retention")[1:] == ["2026-10-26,2,100,50,0,50,,,,", "2026-11-09,1,100,100,,,,,,"]


def test_those_who_have_gone_stay_in_the_past_and_count_for_nothing_after(
    house, owner, export, clock, staff_client
):
    reports = ("active", "modes", "scores", "participation", "retention")
    before = [export(name) for name in reports]
    ann, bob, cy = (User.objects.get(username=name) for name in ("=ann", "bob", "cy"))
    house.do(bob, "leave_club")
    house.do(owner, "ban_member", house.id_of(cy))
    assert house.club.members.count() == 2
    clock.shift(60)
    Seat.objects.filter(game=played("18 Nov", "speed", {bob: 9000})).update(ends_at=timezone.now())
    clock.shift(60)
    house.do(bob, "join_club")
    assert [export(name) for name in reports] == before

    whole_site = "/neo-crush/clubs/analytics?weeks=4&export=retention"
    site_before = rows_of(staff_client.get(whole_site))
    erase(ann)
    assert rows_of(staff_client.get(whole_site))[-1][1] == site_before[-1][1]
    assert export("retention")[1].startswith("2026-10-26,2,100,50,0,")


def test_members_drifting_away_and_a_name_that_looks_like_a_formula(export, clock):
    assert export("drifting")[1:] == ["bob,2026-10-28,21", "owner,2026-10-20,29"]
    clock.shift(14 * 24 * 60 * 60)
    assert export("drifting")[1] == "'=ann,2026-11-18,14"


def test_an_organiser_sees_their_own_club_and_staff_the_whole_site(house, owner, staff_client):
    assertContains(house.get(owner, "analytics"), "<polyline", count=8)
    other = owner.memberships.model.objects.get(user__username="outsider").club
    for address in (other.url_of("analytics"), "/neo-crush/clubs/analytics"):
        assert client_of(owner).get(address).status_code == 403
    site = rows_of(staff_client.get("/neo-crush/clubs/analytics?weeks=4&export=modes"))
    assert site[1] == ["Practice", "3"]
