"""Telling a game's sockets of a change, once it is committed."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Literal
from uuid import UUID

from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.realtime import presence, rooms
from crosshoc_site.foundation.realtime.broadcast import hub, publish_on_commit
from crosshoc_site.foundation.realtime.relay import Event
from neocrush.engine.turns import TURN_MS
from neocrush.matches.duel_schemas import duel_of
from neocrush.matches.models import Match, Seat
from neocrush.matches.schemas import (
    PlayOut,
    ScoresOut,
    game_out,
    live_boards,
    own_view,
    players_of,
    teams_of,
)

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
    if not hub.is_running:
        return
    scores = ScoresOut(
        players=players_of(game),
        teams=teams_of(game),
        boards=live_boards(game),
        duel=duel_of(game),
        version=game.version,
    )
    # As text, so that it is written once however many sockets it goes to.
    event = {"text": scores.as_text(), "version": game.version, "moments": moments_of(plays)}
    publish_on_commit(topic_of(game.pk), event, coalesce=True)


def moments_of(plays: Sequence[PlayOut]) -> list[tuple[int, str]]:
    return [(play.seat_id, play.as_text()) for play in plays]


def message_for(event: Event, user_id: int | None) -> dict[str, Any]:
    """Return an event with the `you` of one socket's player."""
    message: dict[str, Any] = event["message"]
    if view := event.get("views", {}).get(str(user_id)):
        return message | {"game": message["game"] | {"you": view}}
    return message
