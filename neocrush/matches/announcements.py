"""Telling a game's sockets of a change, once it is committed."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, Literal
from uuid import UUID

from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.realtime import presence, rooms
from crosshoc_site.foundation.realtime.broadcast import coalesce_on_commit, hub, publish_on_commit
from crosshoc_site.foundation.realtime.relay import Event
from crosshoc_site.foundation.web.schemas import as_text
from neocrush.engine.turns import TURN_MS
from neocrush.matches.models import Match, Seat
from neocrush.matches.move_schemas import PlayOut
from neocrush.matches.schemas import game_out, own_view
from neocrush.matches.score_schemas import scores_out

LOBBY = "lobby"


def topic_of(game_id: UUID) -> str:
    return f"game.{game_id}"


def players_place(game: Match) -> str:
    return f"playing.{game.pk}"


def call_to_turn(seat: Seat) -> None:
    """Whoever has the game open is told by the game itself."""
    if seat.user_id and not presence.is_at(players_place(seat.game), seat.user_id):
        url, lasts = seat.game.get_absolute_url(), timedelta(milliseconds=TURN_MS)
        notify([seat.user_id], Subject.TURN, "It is your turn.", url, push_for=lasts)


def announce_game(game: Match, kind: Literal["room", "state", "finished"]) -> None:
    if not hub.is_running:
        return
    views = {str(seat.user_id): own_view(game, seat) for seat in game.seats.all() if seat.user_id}
    event = {
        "message": {"type": kind, "game": game_out(game, None).as_json()},
        "views": {user_id: view.as_json() for user_id, view in views.items() if view},
    }
    publish_on_commit(topic_of(game.pk), event)
    if not (game.private or game.is_solo):
        rooms.changed(LOBBY)


def announce_scores(game: Match, plays: Sequence[PlayOut] = ()) -> None:
    announce_all_scores([(game, plays)])


def announce_all_scores(changed: Iterable[tuple[Match, Sequence[PlayOut]]]) -> None:
    if hub.is_running:
        coalesce_on_commit({topic_of(game.id): _scores(game, plays) for game, plays in changed})


def _scores(game: Match, plays: Sequence[PlayOut]) -> Event:
    # As text, so that it is written once however many sockets it goes to.
    text = as_text(scores_out(game))
    return {"text": text, "version": game.version, "moments": moments_of(plays)}


def moments_of(plays: Sequence[PlayOut]) -> list[tuple[int, str]]:
    return [(play["seatId"], as_text(play)) for play in plays]


def message_for(event: Event, user_id: int | None) -> dict[str, Any]:
    """Return an event with the `you` of one socket's player."""
    message: dict[str, Any] = event["message"]
    if view := event.get("views", {}).get(str(user_id)):
        return message | {"game": message["game"] | {"you": view}}
    return message
