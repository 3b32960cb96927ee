"""Game nights, the panel, the big screen, and what is left afterwards."""

import re
from datetime import datetime, timedelta
from html import unescape
from io import BytesIO
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from django.test import Client
from django.utils import timezone
from PIL import Image
from pytest_django.asserts import assertContains, assertNotContains

from neocrush.clubs.jobs import advance_nights
from neocrush.matches import replays
from neocrush.matches.models import Seat
from neocrush.tournaments.arena.nights import open_arenas
from neocrush.tournaments.models import Arena
from tests.neocrush.clubs.conftest import client_of
from tests.neocrush.tournaments.arenas import COUNTDOWN, GAME

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.fixture
def weekly(house, owner):
    night = {"title": "Friday", "starts_at": "2027-03-26T19:00", "zone": "Europe/Berlin"}
    night |= {"every_weeks": 1, "arena_minutes": 45, "allows_guests": "on"}
    assert house.write(owner, "new_night", **night).status_code == 303
    return house.club.nights.get()


def test_a_night_opens_one_arena_each_time_and_starts_it(weekly, house, member, clock, wait):
    for day in (datetime(2027, 3, 26, 19, tzinfo=BERLIN), datetime(2027, 4, 2, 19, tzinfo=BERLIN)):
        for minutes_before, count in [(61, 0), (59, 1), (10, 1)]:
            clock.move_to(day.timestamp() - 60 * minutes_before)
            advance_nights()
            open_arenas()
            assert Arena.objects.filter(occasion=day).count() == count
        arena = Arena.objects.get(occasion=day)
        assertContains(house.get(member), f"{arena.pk}/play")
        wait(600)
        arena.refresh_from_db()
        assert (arena.allows_guests, arena.ends_at) == (True, day + timedelta(minutes=45))


@pytest.mark.parametrize(("has_duels", "games"), [(False, ("battle", 60)), (True, ("duel", 120))])
def test_a_night_is_of_battles_or_of_duels(weekly, clock, has_duels, games):
    weekly.has_duels = has_duels
    weekly.save()
    clock.move_to(weekly.next_at)
    open_arenas()
    assert Arena.objects.values_list("tournament__mode", "tournament__time_limit").get() == games


def test_a_night_that_is_called_off_or_was_missed_has_no_arena(weekly, house, owner, clock):
    clock.move_to(weekly.next_at + timedelta(minutes=46))
    open_arenas()
    assert not Arena.objects.exists()
    clock.move_to(weekly.next_at - timedelta(minutes=5))
    open_arenas()
    house.do(owner, "call_off_night", weekly.pk)
    assert Arena.objects.get().tournament.status == "cancelled"


def test_time_is_added_before_during_and_in_the_last_games(evening, wait):
    night = evening(2, minutes=225)
    night.press("add-time")
    night.start().press("add-time")
    assert night.arena.ends_at == timezone.now() + timedelta(minutes=235)
    night.press("end")
    assert night.state["status"] == "active"
    wait(2)
    for _ in range(2):
        night.press("add-time")
        assert night.arena.ends_at == timezone.now() + timedelta(minutes=5)


def test_an_announcement_is_on_every_page_for_a_while(evening, clock):
    night = evening(2).start()
    [game_id] = night.games().values()
    night.play({})
    night.press("announce", text="Pizza <b>")
    player = client_of(night.arena.players.in_order().first().user)
    pages = [night.path, night.arena.screen_url, f"/neo-crush/games/{game_id}/result"]
    for page in pages:
        assertContains(player.get(page), "Pizza &lt;b&gt;")
    clock.shift(181)
    for page in pages:
        assertNotContains(player.get(page), "Pizza")


def test_a_result_gives_the_standing_before_the_scheduler_has(evening, wait, clock):
    night = evening(2).start()
    wait(COUNTDOWN)
    night.table("p2").swap()
    (loser := night.table("p1")).do("leave")
    winner = client_of(Seat.objects.get(game=loser.id, user__username="p2").user)
    assertContains(winner.get(f"{loser.path}/result"), "+2 · 1st of 2, with 2 points")


def test_the_big_screen_shows_no_board_that_is_still_in_play(evening, wait):
    night = evening(4, guests=True)

    def screen():
        return Client().get(night.arena.screen_url).text

    assert all(words in screen() for words in (night.arena.code, "<svg", "4 here", "p3"))
    night.start()
    wait(COUNTDOWN)
    for name in night.apis:
        night.table(name).play(1)
    wait(31)
    assert ("data-game=" in screen(), screen().count('class="race"')) == (False, 2)
    wait(GAME)
    [featured] = re.findall(r'data-game="([^"]+)"', screen())
    assert Client().get(f"/api/neo-crush/games/{featured}").json()["status"] == "completed"
    assert featured not in night.games().values()

    night.finish({"p1": 4})
    gains = {}
    for seat in Seat.objects.all():
        scores = [0, *(frame["score"] for frame in replays.frames_of(seat, 0).frames)]
        gains |= {(seat.pk, n): b - a for n, (a, b) in enumerate(pairwise(scores), 1)}
    [shown] = re.findall(r'data-seat="(\d+)" data-seq="(\d+)"', screen())
    assert gains[*map(int, shown)] == max(gains.values()) > min(gains.values())
    assert night.arena.code not in re.sub(r'name="[^"]+"', "", screen())


def test_the_analytics_count_who_came_and_who_came_back(evening, house, owner, clock):
    first, second = (evening(by=owner, guests=True, name=name) for name in ("One", "Two"))
    first.scan("Sam")
    first.join("member")
    first.start().finish({})
    clock.shift(timedelta(days=7))
    second.scan("Sam", first.phones["Sam"])
    second.scan("Kim")
    second.start().finish({})
    rows = b"".join(house.get(owner, "analytics?export=attendance")).decode().splitlines()[1:]
    assert [row.split(",")[1:] for row in rows] == [["Two", "2", "2", "1"], ["One", "2", "1", "0"]]


def test_links_unfurl_as_pictures_that_say_no_more_than_a_visitor_may_see(
    evening, house, owner, weekly
):
    night = evening(by=owner, name="Пятница 🎉")
    pages = [house.url, weekly.get_absolute_url(), night.path, night.arena.door_url]

    def picture_of(page):
        [address] = re.findall(r'og:image" content="([^"]+)"', Client().get(page).text)
        drawn = Client().get(unescape(address)).content
        assert Image.open(BytesIO(drawn)).size == (1200, 630)
        return drawn

    assertContains(Client().get(pages[1]), "Fri 26 Mar, 19:00 CET")
    assert len({picture_of(page) for page in pages}) == 3
    house.club.is_open = False
    house.club.save()
    assert picture_of(pages[1]) == picture_of(pages[3]) == picture_of(pages[0])
    for page in pages[1:3]:
        assert Client().get(f"{page}/picture.jpg").status_code == 404
