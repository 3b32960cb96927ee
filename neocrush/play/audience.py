"""Counts a game's watchers, and chooses the chat room of each player or watcher."""

from collections.abc import Iterable
from uuid import UUID

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import presence
from crosshoc_site.foundation.realtime.broadcast import hub
from neocrush.clubs.models import Mentorship
from neocrush.matches import announcements, delay
from neocrush.matches.choices import HINTED_MODES
from neocrush.matches.models import Match, Seat

_WATCHING, _WATCHING_LATE = "watching", "watching late"


def place_for(game: Match, seat: Seat | None) -> str:
    if seat:
        return announcements.players_place(game)
    return f"{_WATCHING_LATE if game.is_shown_late else _WATCHING}.{game.pk}"


def count_for(game: Match) -> int:
    return presence.counts_at([place_for(game, None)]).total()


def _games_at(places: Iterable[str], *roles: str) -> dict[str, UUID]:
    parts = {place: place.partition(".") for place in places if place.startswith(roles)}
    return {place: UUID(game_id) for place, (role, _, game_id) in parts.items() if role in roles}


def announce_counts(changed_places: set[str]) -> None:
    if watched := _games_at(changed_places, _WATCHING, _WATCHING_LATE):
        counts = presence.counts_at(watched)
        for place, game_id in watched.items():
            message = {"type": "watchers", "watchers": counts[place]}
            hub.publish(announcements.topic_of(game_id), {"message": message})


def feed_late_watchers() -> None:
    delay.feed(_games_at(presence.places_here(), _WATCHING_LATE).values())


def chat_room(game: Match, viewer: User | None) -> str:
    """The name of the viewer's chat room, or "" if they have nobody to talk to."""
    if viewer and game.mode in HINTED_MODES:
        lesson = Mentorship.objects.of(viewer).filter(newcomer=game.host, is_accepted=True).first()
        if lesson:
            return lesson.room
    seat = game.seat_of(viewer.pk if viewer else None)
    if seat is None:
        return "" if game.private else f"watchers.{game.pk}"
    has_company = not game.is_full or any(not s.bot for s in game.seats.all() if s != seat)
    return f"players.{game.pk}" if has_company and not seat.as_guest else ""
