"""A link to what has gone says so to those who may know, and to nobody else."""

from datetime import timedelta
from uuid import uuid4

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.web import gone
from crosshoc_site.privacy.erasing import erase
from deck import access, leasing
from neocrush.clubs.models import Club
from neocrush.matches.jobs import forget_empty_rooms
from neocrush.solo.models import Level
from neocrush.solo.services import levels
from neocrush.tournaments.models import Tournament
from tests.guards.conftest import filled, undone
from tests.guards.routes import ROUTES
from tests.neocrush.clubs.conftest import client_of
from tests.world import new_table

BARE = "There is nothing here"


def said(user, address):
    answer = client_of(user).get(address)
    assert answer.status_code == 404, address
    if not (told := answer.context.get("gone")):
        return BARE if BARE in answer.text else answer.text
    assert client_of(user).get(told.onward_url).status_code == 200
    return told.message


def test_every_page_of_a_closed_club_and_a_disbanded_guild(world):
    w, club, guild = world, world.club.get_absolute_url(), world.guild.get_absolute_url()
    Tournament.objects.update(club=w.club)
    cup, owner = f"/neo-crush/tournaments/{w.cup_id}", client_of(w.owner)
    pages = [filled(line, w)[1] for line in ROUTES if line.startswith("GET /neo-crush/clubs/{")]
    assert len(pages) > 15
    with undone():
        Club.objects.update(is_open=True)
        owner.post(f"{club}/close")
        assert said(None, club) == "This club has closed."
    with undone():
        for each in (w.member, w.friend):
            client_of(each).post(f"{club}/guilds/leave")
        assert said(w.owner, guild) == "This guild closed when its last member left."
    owner.post(f"{guild}/disband")
    assert said(w.friend, guild) == "This guild was disbanded."
    owner.post(f"{club}/close")
    assert {said(w.friend, page) for page in pages} == {"This club has closed."}
    assert "its club, which has closed" in said(w.friend, cup)
    assert {said(w.stranger, page) for page in (club, guild, cup)} == {BARE}
    w.clock.shift(gone.KEPT_FOR + timedelta(days=1))
    gone.forget_old()
    assert said(w.friend, cup) == BARE


def test_games_levels_seats_and_notifications(world):
    for check in (_games, _levels, _seats, _notifications):
        check(world)


def _games(w):
    room = f"/neo-crush/games/{w.room.id}"
    assert said(None, f"{room}/replay") == "This game is not over yet."
    w.room.do("leave")
    assert {said(None, f"{room}/{page}") for page in ("result", "replay")} == {
        "This game was called off."
    }
    private = new_table(w, w.owner, "multiplayer", opponentId=w.friend.pk, private=True)
    challenge = f"/neo-crush/games/{private.id}"
    client_of(w.friend).post(f"{challenge}/decline")
    assert said(w.friend, challenge) == "The challenge was declined."
    assert "This game is private" in said(w.stranger, challenge)
    assert said(w.stranger, f"{challenge}/result") == BARE
    w.clock.shift(timedelta(days=8))
    forget_empty_rooms()
    assert said(None, room) == "This game was called off."
    assert said(w.owner, challenge) == "The challenge was declined."
    assert said(w.stranger, challenge) == BARE


def _levels(w):
    own, hidden, draft = (
        f"/neo-crush/levels/{each}" for each in (w.level_id, w.friends_level_id, w.draft_id)
    )
    levels.moderate(Level.objects.filter(pk=w.friends_level_id), hide=True)
    assert said(None, draft) == BARE
    for level in (own, draft):
        client_of(w.member).post(f"{level}/delete")
        assert said(w.member, f"{level}/edit") == "You have deleted this level."
    assert said(None, own) == said(None, hidden) == "This level is no longer published."
    assert said(None, draft) == BARE
    with undone():
        erase(User.objects.get(pk=w.friend.pk))
        assert said(None, hidden) == "This level is no longer published."


def _seats(w):
    page = f"/deck/games/{w.game.pk}"
    access.take_seat(w.friend, w.seat.token)
    access.take_seat(w.owner, access.invite(w.member, w.game, 3).token)
    client_of(w.member).post(f"/deck/seats/{w.seat.pk}/free")
    assert said(w.friend, page) == "Your friend has taken back your seat in this game."
    leasing._set_state(w.lease, is_revoked=True, is_suspended=False)
    assert said(w.owner, page) == "The lease that your seat was part of has ended."
    assert said(w.stranger, page) == BARE


def _notifications(w):
    address = f"/neo-crush/games/{uuid4()}/replay"
    notify([w.friend.pk], Subject.CLUB, "left notes.", f"{address}?seat=1", w.owner)
    assert said(w.friend, address).startswith("You were told: “owner left notes.”")
    assert said(w.stranger, address) == BARE
