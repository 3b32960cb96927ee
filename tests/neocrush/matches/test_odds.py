import pytest
from pytest_django.asserts import assertContains

from neocrush.matches.models import Seat
from neocrush.matches.odds import NEWCOMERS_PACE
from neocrush.ranked.services.stats import stats_of
from tests.neocrush.clubs.conftest import client_of
from tests.neocrush.conftest import GAMES


@pytest.fixture(autouse=True)
def _veteran(new_game, member, wait):
    """The member averages 3,000 points a minute."""
    for seconds, score in [(60, 2000), (120, 8000)]:
        game = new_game(member, timeLimit=seconds)
        game.play(1)
        wait(seconds + 1)
        Seat.objects.filter(game=game.id).update(running_score=score)


def head_starts(table):
    return {each["name"]: each["headStart"] for each in table.game["players"]}


def test_a_newcomer_starts_with_the_usual_gap_which_decides_only_the_places(
    new_battle, friend, wait
):
    veteran, newcomer = new_battle(evenOdds=True, timeLimit=30)
    gap = (3000 - NEWCOMERS_PACE) // 2
    assert head_starts(veteran) == {"member": 0, "friend": gap}
    behind, ahead = newcomer.play(1)["score"], veteran.play(3)["score"]
    assert behind < ahead < behind + gap
    wait(35)
    newcomer.verify()
    result = client_of(friend).get(f"{newcomer.path}/result")
    assertContains(result, "You win!")
    assertContains(result, f"With a head start of {gap:,}, that makes {behind + gap:,}.")
    assert stats_of(friend).total_score == behind
    assert veteran.do("rematch")["evenOdds"]


def test_they_follow_who_is_in_the_room_and_the_lobby_says_so(new_game, view, member, friend):
    room = new_game(friend, "multiplayer", evenOdds=True, timeLimit=60, bots=["hard"])
    assertContains(client_of(member).get("/neo-crush/lobby"), "battle with even odds")
    view(room, member).do("join")
    assert head_starts(room) == {"friend": 3000 - NEWCOMERS_PACE, "member": 0, "Hard bot": 0}
    view(room, member).do("leave")
    assert head_starts(room) == {"friend": 0, "Hard bot": 0}


def test_an_ordinary_battle_has_none(new_battle):
    assert head_starts(new_battle()[0]) == {"member": 0, "friend": 0}


@pytest.mark.parametrize("options", [{"rated": True}, {"mode": "duel"}, {"mode": "turns"}])
def test_only_a_casual_battle_can_have_them(api, friend, options):
    asked = {"gameType": "multiplayer", "opponentId": friend.pk, "evenOdds": True, **options}
    assert "evenOdds" in api.post(GAMES, asked, 422)["fields"]


def test_a_newcomer_is_never_taken_for_the_stronger(new_battle):
    Seat.objects.update(running_score=100)
    assert head_starts(new_battle(evenOdds=True)[0]) == {"member": 0, "friend": 0}
