from datetime import timedelta

import pytest
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web import limits
from deck import credit
from neocrush.clubs.models import Role
from neocrush.matches.jobs import forget_guests
from neocrush.matches.models import Seat
from neocrush.tournaments.jobs import reward_tournaments
from tests import PASSWORD
from tests.factories import make_user
from tests.neocrush.clubs.conftest import Clubhouse, client_of
from tests.neocrush.tournaments.arenas import COUNTDOWN, GAME


@pytest.fixture
def house(clock, owner):
    return Clubhouse(owner, is_open=False)


@pytest.fixture
def night(evening, house, staff):
    return evening(club=house.club.pk, guests=True, prizeCents=700)


def sign_up(phone, name):
    account = {"username": name, "email": f"{name}@example.org", "password1": PASSWORD}
    assert phone.post("/accounts/signup/", account).status_code == 302
    return User.objects.get(username=name)


def test_a_code_as_people_type_it_and_a_nickname_lead_into_a_closed_clubs_arena(night):
    phone, code = Client(), night.arena.code
    assert phone.get(night.path).status_code == 404
    typed = phone.get("/join", {"code": f" {code[:3].lower()}-{code[3:]} "})
    assertRedirects(typed, night.arena.door_url, 303)
    assertRedirects(night.scan("Zoë", phone), night.path, 303)
    assertContains(phone.get(night.path), "You are in.")
    assertRedirects(phone.get(night.arena.door_url), night.path, 303)
    assert [(each["name"], each["guest"]) for each in night.state["players"]] == [("Zoë", True)]
    assertContains(phone.get(night.arena.tournament.club.get_absolute_url()), "Only members see")
    assert phone.get(f"/api/neo-crush/chat/tournament.{night.id}").status_code == 200
    assertRedirects(phone.post(f"{night.path}/pause"), "/join", 303)


@pytest.mark.parametrize("nickname", ["ZOË", " zoë\u200b", "\u200b", "x" * 21, "OWNER"])
def test_a_nickname_that_is_taken_or_no_name_is_refused(night, nickname):
    night.scan("Zoë")
    night.join("owner")
    assert night.scan(nickname).status_code == 422
    assert len(night.state["players"]) == 2


@pytest.mark.slow
def test_two_hundred_phones_on_one_network_get_in_and_a_guesser_does_not(night, settings):
    settings.RATE_LIMITS, door = True, night.arena.door_url
    for number in range(200):
        assert Client().post(door, {"nickname": f"n{number}"}).status_code == 303
    guesser = Client()
    answers = [guesser.get(f"/join/{number:06}").status_code for number in range(101)]
    assert answers == [404] * 100 + [429]
    assert guesser.get("/join", {"code": night.arena.code}).status_code == 429
    assert guesser.get(f"/join/{night.arena.code}/screen").status_code == 429
    assert night.scan("Scanner").status_code == 303


def test_guests_can_sign_up_when_their_network_has_used_up_its_sign_ups(night, settings):
    settings.RATE_LIMITS, phone = True, Client()
    night.scan("Zoë", phone)
    for _ in range(limits.SIGN_UPS.count):
        limits.SIGN_UPS.take("127.0.0.1")
    account = {"username": "other", "email": "other@example.org", "password1": PASSWORD}
    assert Client().post("/accounts/signup/", account).status_code == 429
    assert sign_up(phone, "zoe").entrances.count() == 1


def test_the_organiser_decides_who_comes_in(night, house, stranger):
    night.scan("Early")
    house.add(make_user("ann"))
    night.press("guests/refuse")
    assertContains(night.scan("Late"), "for members of the club", status_code=422)
    assertContains(client_of(stranger).get(night.arena.door_url), "for members of the club")
    night.press("guests/allow")
    house.add(stranger, Role.BANNED)
    assertContains(client_of(stranger).get(night.arena.door_url), "removed you")
    night.press("lock")
    assertContains(night.scan("Late"), "locked", status_code=422)
    assert night.join("ann", status=409)["code"] == "locked"
    night.start()
    for button, paused in [("pause", {"Early"}), ("play", set())]:
        night.phones["Early"].post(f"{night.path}/{button}")
        assert night.paused() == paused
    night.press("unlock")
    night.join("ann")
    assert User.objects.filter(is_guest=True).count() == 1


def test_a_guest_is_renamed_and_removed_and_the_rival_wins(night, wait):
    for name in ("Rude", "Kim"):
        night.scan(name)
    rude = f"players/{night.id_of('Rude')}"
    assert night.press(f"{rude}/rename", nickname="kim").status_code == 422
    night.press(f"{rude}/rename", nickname="Sam")
    assert [*night.start().games()] == [{"Sam", "Kim"}]
    wait(COUNTDOWN)
    night.press(f"{rude}/remove")
    wait(1)
    assert night.points() == {"Kim": 2}
    assert "Sam" not in str(night.state)
    phone = night.phones["Rude"]
    assertContains(phone.get(night.path), "removed you")
    assertContains(night.scan("Again", phone), "removed you", status_code=422)
    night.press(f"{rude}/readmit")
    phone.post(f"{night.path}/play")
    assert len(night.points()) == 2


@pytest.mark.both_databases
@pytest.mark.parametrize("joins", [True, False])
def test_a_guest_gets_the_credit_and_the_club_only_on_signing_up(
    night, house, joins, django_capture_on_commit_callbacks
):
    for name in ("Sam", "Kim"):
        night.scan(name)
    night.start().finish({"Sam": 3})
    reward_tournaments()
    phone, guest = night.phones["Sam"], User.objects.get(nickname="Sam")
    assert (guest.trophies.count(), credit.balance_of(guest.pk)) == (1, 0)
    assertContains(phone.get(night.path), "Sign up and join the club")
    if joins:
        assert phone.post(f"{night.path}/keep").url.startswith("/accounts/signup/?next=")
    with django_capture_on_commit_callbacks(execute=True):
        member = sign_up(phone, "samuel")
    assert (member.trophies.get().title, credit.balance_of(member.pk)) == ("1st in Friday", 700)
    assert night.points() == {"samuel": 2, "Kim": 0}
    assert (member.seats.count(), member.stats.total_games) == (1, 1)
    assert house.club.members.filter(user=member).exists() == joins
    assertNotContains(phone.get(night.path), "You are a guest")


@pytest.mark.parametrize("has_played", [True, False])
def test_a_guest_who_signs_in_to_an_account_in_the_same_arena_loses_no_game(night, has_played):
    night.scan("Sam")
    night.join("owner") if has_played else night.scan("Kim")
    night.start().play({"Sam": 2})
    night.join("owner")
    signing_in = {"login": "owner", "password": PASSWORD}
    assert night.phones["Sam"].post("/accounts/login/", signing_in).status_code == 302
    assert night.points() == ({"Sam": 2, "owner": 0} if has_played else {"owner": 2, "Kim": 0})
    assert not Seat.objects.filter(user=None).exists()


def test_a_guest_who_plays_like_a_script_waits_for_staff_too(night, wait, clock, settings):
    settings.RATE_LIMITS = True
    for name in ("Script", "Kim"):
        night.scan(name)
    night.start().press("end")
    wait(COUNTDOWN)
    night.table("Kim").swap()
    table, you = night.table("Script"), None
    for _ in range(12):
        clock.shift(0.3)
        you = table.swap(you=you)
    seat = Seat.objects.get(user__nickname="Script")
    counts = {"gemsMatched": seat.gems_matched, "combosCreated": seat.combos_created}
    table.do("score", counts | {"score": you["score"], "powerUpsUsed": seat.power_ups_used})
    wait(GAME)
    assert Seat.objects.get(is_held=True).name == "Script"


def test_a_forgotten_guest_leaves_the_standings_whole(night, clock):
    for name in ("Sam", "Kim"):
        night.scan(name)
    night.start().scan("Idle")
    night.finish({"Sam": 2})
    clock.shift(timedelta(days=29))
    forget_guests()
    assert night.points() == {"Sam": 2, "Kim": 0}
    assert not User.objects.filter(is_guest=True, is_active=True).exists()
