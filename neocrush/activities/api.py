"""A mentor's notes, which a replay's page fetches and posts to."""

from uuid import UUID

from ninja import Router

from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import BadInput
from crosshoc_site.foundation.web.schemas import Input, Output, Text
from neocrush.activities.services import mentoring
from neocrush.matches import replays, services
from neocrush.matches.models import Seat

router = Router(tags=["clubs"], by_alias=True)

MAX_LENGTH = 500


class NoteIn(Input):
    move: int
    text: Text


class NoteOut(Output):
    id: int
    move: int
    author: str
    text: str


class NotesOut(Output):
    notes: list[NoteOut]


def _seat(game_id: UUID, seat_id: int, user: User) -> Seat:
    return replays.replayed_seat(services.visible_game(game_id, user), seat_id, user.pk)


def _listed(seat: Seat, user: User) -> NotesOut:
    notes = mentoring.notes_on(seat, user)
    return NotesOut(notes=[NoteOut.from_object(note, author=note.author.name) for note in notes])


@router.get("/games/{uuid:game_id}/seats/{int:seat_id}/notes", response=NotesOut)
def list_notes(request: MemberRequest, game_id: UUID, seat_id: int) -> NotesOut:
    return _listed(_seat(game_id, seat_id, request.user), request.user)


@router.post("/games/{uuid:game_id}/seats/{int:seat_id}/notes", response=NotesOut)
def add_note(request: MemberRequest, game_id: UUID, seat_id: int, body: NoteIn) -> NotesOut:
    if not 0 < len(text := body.text.strip()) <= MAX_LENGTH:
        raise BadInput.in_field("text", f"A note has 1 to {MAX_LENGTH} characters.")
    mentoring.add_note(request.user, seat := _seat(game_id, seat_id, request.user), body.move, text)
    return _listed(seat, request.user)


@router.delete("/notes/{int:note_id}", response={204: None})
def delete_note(request: MemberRequest, note_id: int) -> None:
    mentoring.delete_note(request.user, note_id)
