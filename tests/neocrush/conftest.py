import pytest

from neocrush.matches.deadlines import advance_due_games
from neocrush.matches.models import Match
from neocrush.matches.verification import discrepancies
from neocrush.play.settle import settle_finished_games
from neocrush.ranked.services.queue import pair_waiting
from neocrush.tournaments.arena.director import advance_arenas
from neocrush.tournaments.director import advance_tournaments
from tests import boards
from tests.factories import Api, make_user
from tests.neocrush.clubs.conftest import Clubhouse

GAMES = "/neo-crush/games"


class Table:
    """One game as one player's program sees it."""

    def __init__(self, api, game_id, clock):
        self.api, self.id, self.clock, self.path = api, game_id, clock, f"{GAMES}/{game_id}"

    @property
    def game(self):
        return self.api.get(self.path)

    def do(self, action, body=None, status=200):
        return self.api.post(f"{self.path}/{action}", body, status)

    def swap(self, find=boards.legal_swap, status=200, you=None):
        you = you or self.game["you"]
        return self.do("moves", {"seq": you["seq"] + 1, **find(you["board"])}, status)

    def play(self, moves):
        return self._once_a_second([boards.legal_swap] * moves)

    def follow(self, swaps):
        """Make swaps that are written as the engine's pairs of cells."""
        return self._once_a_second([lambda _, pair=pair: boards.written(pair) for pair in swaps])

    def _once_a_second(self, finders):
        """Each answer has the board for the next swap."""
        you = None
        for find in finders:
            self.clock.shift(1)
            you = self.swap(find, you=you)
        return you

    def solve(self):
        return self.follow(Match.objects.get(pk=self.id).terms.solution)

    def play_out(self):
        """Make the best swap in sight once a second, until the game stops taking them."""
        while (game := self.game)["status"] == "active":
            self.clock.shift(1)
            self.swap(lambda _: boards.written(boards.best_swap(game["you"])), you=game["you"])
        return game

    def verify(self):
        assert discrepancies(Match.objects.with_seats().get(pk=self.id)) == []


@pytest.fixture
def wait(clock):
    """Let time pass, and the scheduler do its round."""

    def wait(seconds):
        clock.shift(seconds)
        advance_due_games()
        settle_finished_games()
        pair_waiting()
        advance_tournaments()
        advance_arenas()

    return wait


@pytest.fixture(autouse=True)
def _one_seed_and_one_time(_known_seeds, monkeypatch, clock):
    """The first twelve moves on this seed clear no time gem."""
    monkeypatch.setattr("neocrush.matches.services.secrets.token_hex", lambda _: "5e" * 32)


@pytest.fixture
def new_game(clock):
    def new_game(user, game_type="quick_play", **options):
        api = Api(user)
        return Table(api, api.post(GAMES, {"gameType": game_type, **options}, 201)["id"], clock)

    return new_game


@pytest.fixture
def view(clock):
    return lambda table, user=None: Table(Api(user), table.id, clock)


@pytest.fixture
def solo(new_game, member):
    return new_game(member)


@pytest.fixture
def new_battle(new_game, view, wait, member, friend):
    def new_battle(**options):
        mine = new_game(member, "multiplayer", maxPlayers=2, **options)
        theirs = view(mine, friend)
        theirs.do("join")
        wait(3)
        assert Match.objects.get(pk=mine.id).status == "active"
        return mine, theirs

    return new_battle


@pytest.fixture
def new_ranked(new_game, view, wait, member, friend):
    """A rated game that has just begun."""

    def new_ranked(one=member, other=friend):
        mine = new_game(one, "multiplayer", rated=True, opponentId=other.pk)
        theirs = view(mine, other)
        theirs.do("join")
        wait(3)
        return mine, theirs

    return new_ranked


@pytest.fixture
def win_ranked(new_ranked, wait):
    def win_ranked(*players):
        winner, loser = new_ranked(*players)
        loser.play(1)
        winner.play(3)
        wait(125)
        return winner

    return win_ranked


@pytest.fixture
def owner(db):
    return make_user("owner")


@pytest.fixture
def house(clock, owner, member):
    house = Clubhouse(owner)
    house.add(member)
    return house
