"""One way to start a game of any mode, for the pages and the API."""

from dataclasses import dataclass

from crosshoc_site.accounts.models import User
from crosshoc_site.common.errors import BadInput, NotSignedIn
from neocrush.matches import services as matches
from neocrush.matches.models import DEFAULT_PLAYERS, HINTED_MODES, SOLO_MODES, Game
from neocrush.solo import starting as solo


@dataclass(frozen=True)
class Wish(solo.Wish):
    max_players: int = DEFAULT_PLAYERS
    bots: tuple[str, ...] = ()

    @property
    def needs_account(self) -> bool:
        """A guest plays alone, or in a room that bots fill."""
        return self.mode not in SOLO_MODES and len(self.bots) != self.max_players - 1


def start_game(user: User, wish: Wish) -> Game:
    if wish.hints and wish.mode not in HINTED_MODES:
        raise BadInput.in_field("hints", "Hints are for solo games, and not the daily challenge.")
    if wish.mode not in SOLO_MODES:
        return _open_room(user, wish)
    if wish.bots:
        raise BadInput.in_field("bots", "Bots play in multiplayer games.")
    return solo.start(user, wish)


def _open_room(user: User, wish: Wish) -> Game:
    if wish.max_players < 2:
        raise BadInput.in_field("maxPlayers", "A battle is for 2 to 8 players.")
    if len(wish.bots) >= wish.max_players:
        raise BadInput.in_field("bots", "That is more bots than there are free seats.")
    if user.is_guest and wish.needs_account:
        raise NotSignedIn("Sign in to play with other people.")
    return matches.open_battle(
        user,
        time_limit=wish.time_limit,
        max_players=wish.max_players,
        private=wish.private,
        bots=wish.bots,
    )
