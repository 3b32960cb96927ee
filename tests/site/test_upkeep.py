from datetime import timedelta

from django.contrib.sessions.models import Session
from django.test import Client

from crosshoc_site.accounts.models import User
from crosshoc_site.common import jobs
from neocrush.matches.models import Game
from tests.world import wait


def pass_days(world, days):
    wait(world, timedelta(days=days))
    for job in jobs.SCHEDULE[10 * jobs.MINUTE]:
        job()


def play(guest):
    return guest.post("/neo-crush/games", {"mode": "practice"}).url


def test_sessions_guests_and_empty_rooms_go_and_nothing_else(world):
    gone, regular, members = Client(), Client(), User.objects.count()
    their_game = play(gone)
    for _ in range(3):
        play(regular)
        pass_days(world, 10)
    assert User.objects.filter(is_guest=True).count() >= 1
    assert not Game.objects.filter(pk=their_game.rpartition("/")[2]).exists()
    assert not Game.objects.filter(pk__in=[world.room.id, world.challenge.id]).exists()
    pass_days(world, 30)
    assert (User.objects.count(), Session.objects.count()) == (members, 0)
    for table in (world.battle, world.secret, world.solo):
        table.verify()
