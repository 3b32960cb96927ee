"""Telling a game's sockets of a change, once it is committed."""

from typing import Any, Literal
from uuid import UUID

from crosshoc_site.common.broadcast import publish_on_commit
from crosshoc_site.common.relay import Event
from neocrush.matches.models import Game
from neocrush.matches.schemas import game_out, own_view, players_of


def topic_of(game_id: UUID) -> str:
    return f"game.{game_id}"


def announce_game(game: Game, kind: Literal["room", "state", "finished"]) -> None:
    views = {str(seat.user_id): own_view(game, seat) for seat in game.seats.all()}
    event = {
        "message": {"type": kind, "game": game_out(game, None).as_json()},
        "views": {user_id: view.as_json() for user_id, view in views.items() if view},
    }
    publish_on_commit(topic_of(game.pk), event)


def announce_scores(game: Game) -> None:
    players = [player.as_json() for player in players_of(game)]
    message = {"type": "leaderboard", "players": players, "version": game.version}
    publish_on_commit(
        topic_of(game.pk), {"message": message, "version": game.version}, coalesce=True
    )


def message_for(event: Event, user_id: int | None) -> dict[str, Any]:
    """Return an event as one socket may see it: with its own board, and nobody else's."""
    message: dict[str, Any] = event["message"]
    if view := event.get("views", {}).get(str(user_id)):
        return message | {"game": message["game"] | {"you": view}}
    return message
