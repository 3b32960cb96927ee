"""Starting a game in any solo mode."""

from dataclasses import dataclass

from django.db import transaction

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import BadInput
from neocrush.matches import services as matches
from neocrush.matches.choices import DEFAULT_SECONDS, OVER, SET_MODES, SPEED_SECONDS, Mode
from neocrush.matches.models import Match, store_terms
from neocrush.solo import content
from neocrush.solo.models import Attempt, Level
from neocrush.solo.services import daily, levels, progress


@dataclass(frozen=True)
class SoloOptions:
    """What a player has chosen for a new solo game."""

    mode: str
    challenge: str = ""
    """The id of a puzzle, boss, lesson or level. Without one, the player's next is taken."""
    time_limit: int = DEFAULT_SECONDS
    """Only practice lets the player choose it."""
    private: bool = False
    hints: bool = False
    countdown: bool = False


@transaction.atomic
def start(user: User, asked: SoloOptions) -> Match:
    if asked.mode == Mode.DAILY:
        return daily.start(user, countdown=asked.countdown)
    game, key = _plan(user, asked)
    game.mode, game.private = asked.mode, game.private or asked.private
    game.hints = game.allows_hints and (asked.hints or game.terms.guided)
    game.for_leaderboards = game.time_limit is not None and asked.mode not in SET_MODES
    if asked.mode in SET_MODES:
        _discard_earlier_tries(user, key)
    game = matches.start_solo(user, game, countdown=asked.countdown and not game.terms.guided)
    if key:
        Attempt.objects.create(game=game, key=key)
    return game


def _plan(user: User, asked: SoloOptions) -> tuple[Match, str]:
    """Return an unsaved game, and the key under which progress at it is kept."""
    clocks = {Mode.PRACTICE: asked.time_limit, Mode.SPEED: SPEED_SECONDS, Mode.FREE: None}
    game = Match()
    if asked.mode in clocks:
        game.time_limit = clocks[Mode(asked.mode)]
        return game, ""
    source = _level(user, asked.challenge) if asked.mode == Mode.LEVEL else _challenge(user, asked)
    game.title, game.stored_terms = source.title, store_terms(source.terms)
    game.time_limit, game.seed = source.time_limit, source.seed
    # A member's level may be a draft, or be hidden later, and its games show its title and board.
    game.private = asked.mode == Mode.LEVEL
    return game, source.key


def _level(user: User, written_id: str) -> Level:
    if not (written_id.isascii() and written_id.isdecimal()):
        raise BadInput.in_field("challenge", "Send the id of the level to play.")
    return levels.visible_level(int(written_id), user)


def _challenge(user: User, asked: SoloOptions) -> content.Challenge:
    if not asked.challenge:
        return progress.courses_of(user)[asked.mode].next
    if found := content.challenges(asked.mode).get(asked.challenge):
        return found
    raise BadInput.in_field("challenge", f"There is no such {asked.mode}.")


def _discard_earlier_tries(user: User, key: str) -> None:
    earlier = Match.objects.filter(seats__user=user, attempt__key=key).exclude(status__in=OVER)
    for game_id in earlier.order_by("id").values_list("pk", flat=True):
        matches.discard(game_id)
