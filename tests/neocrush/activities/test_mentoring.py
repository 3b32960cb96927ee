import pytest
from pytest_django.asserts import assertContains

from neocrush.clubs.models import Mentorship
from neocrush.ranked.models import PlayerStats
from tests.factories import Api
from tests.neocrush.clubs.conftest import told


@pytest.fixture
def asked(house, owner, member):
    assertContains(
        house.write(owner, "offer_mentoring", text="Bombs"), "Finish 10 games", status_code=422
    )
    PlayerStats.objects.create(user=owner, total_games=10)
    house.write(owner, "offer_mentoring", text="Bombs")
    house.do(member, "ask_mentor", house.id_of(owner))
    return Mentorship.objects.get()


@pytest.fixture
def mentor(asked, house, owner):
    house.do(owner, "accept_newcomer", asked.pk)
    return owner


def test_a_mentor_watches_private_solo_games_from_accepting_until_the_end(
    asked, house, owner, member, new_game
):
    table, watcher = new_game(member, private=True), Api(owner)
    watcher.get(table.path, 404)
    house.do(owner, "accept_newcomer", asked.pk)
    board = table.play(1)["board"]
    assert watcher.get(table.path)["boards"][0]["board"] == board
    assertContains(house.get(owner, "mentors"), table.id)
    Api(member).get(new_game(owner, private=True).path, 404)
    house.do(member, "end_mentoring", asked.pk)
    watcher.get(table.path, 404)


def test_a_mentor_gets_no_look_at_the_daily_a_private_battle_or_a_ranked_board(
    mentor, member, new_game, new_battle, new_ranked
):
    for table in (new_game(member, mode="daily"), new_battle(private=True)[0]):
        Api(mentor).get(table.path, 404)
    assert Api(mentor).get(new_ranked()[0].path)["boards"] == []


def test_notes_are_the_mentors_to_write_and_theirs_and_the_players_to_read(
    mentor, member, stranger, new_game, wait
):
    table = new_game(member)
    table.play(2)
    notes = f"{table.path}/seats/{table.game['players'][0]['seatId']}/notes"
    Api(mentor).post(notes, {"move": 1, "text": "Too soon"}, 409)
    wait(125)
    for user in (member, stranger):
        Api(user).post(notes, {"move": 1, "text": "No"}, 403)
    for bad in ({"move": 3, "text": "x"}, {"move": 1, "text": " "}, {"move": 1, "text": "x" * 501}):
        Api(mentor).post(notes, bad, 422)
    # The last is a double click.
    for move in (2, 1, 1):
        Api(mentor).post(notes, {"move": move, "text": "Look lower"})
    read = Api(member).get(notes)["notes"]
    assert ([note["move"] for note in read], Api(stranger).get(notes)["notes"]) == ([1, 2], [])
    assert told(member).count("owner left notes on your game.") == 1
    Api(stranger).send("DELETE", f"/neo-crush/notes/{read[0]['id']}", 404)
    Api(member).send("DELETE", f"/neo-crush/notes/{read[0]['id']}")


def test_leaving_the_club_ends_the_mentoring(mentor, house, member):
    house.do(member, "leave_club")
    assert not Mentorship.objects.exists()
