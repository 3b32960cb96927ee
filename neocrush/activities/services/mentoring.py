"""Offering, asking for and ending mentoring, and a mentor's notes on a newcomer's replays.

It is `Match.objects.visible_to` that lets a mentor watch private games.
"""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, WrongState, get_or_refuse
from neocrush.activities.models import Note
from neocrush.chat.blocks import kept_apart_from
from neocrush.clubs.access import Access
from neocrush.clubs.models import Mentorship
from neocrush.matches.models import Seat
from neocrush.matches.replays import swaps_on_board
from neocrush.ranked.models import PlayerStats

GAMES_TO_MENTOR = 10


def experienced(user_ids: Collection[int]) -> set[int]:
    enough = PlayerStats.objects.filter(user__in=user_ids, total_games__gte=GAMES_TO_MENTOR)
    return set(enough.values_list("user", flat=True))


def offer(access: Access, text: str) -> None:
    own = access.require_member()
    if not experienced([own.user_id]):
        raise WrongState(f"Finish {GAMES_TO_MENTOR} games before you offer to mentor.")
    own.mentor_offer = text
    own.save()


def stop_offering(access: Access) -> None:
    own = access.require_member()
    own.mentor_offer = ""
    own.save()


def ask(access: Access, membership_id: int) -> None:
    club, user = access.club, access.require_member().user
    apart = [user.pk, *kept_apart_from(user)]
    mentors = club.members.exclude(mentor_offer="").exclude(user__in=apart)
    mentor = get_or_refuse(mentors, membership_id, "mentor").user
    pair = {"club": club, "mentor": mentor}
    if not Mentorship.objects.get_or_create(newcomer=user, defaults=pair)[1]:
        raise WrongState("You have a mentor, or have asked one, already.")
    notify([mentor.pk], Subject.CLUB, "asks you to be their mentor.", club.url_of("mentors"), user)


def accept(access: Access, mentorship_id: int) -> None:
    club, user = access.club, access.require_member().user
    requests = club.mentorships.filter(mentor=user, is_accepted=False)
    asked = get_or_refuse(requests, mentorship_id, "request")
    asked.is_accepted = True
    asked.save()
    notify([asked.newcomer_id], Subject.CLUB, "is now your mentor.", club.url_of("mentors"), user)


def end(access: Access, mentorship_id: int) -> None:
    """Either side may, before or after it is accepted."""
    own = Mentorship.objects.of(access.require_member().user).filter(club=access.club)
    end_mentorship(get_or_refuse(own, mentorship_id, "mentorship"), access.require_member().user)


def may_annotate(user: User | None, seat: Seat) -> bool:
    pupils = Mentorship.objects.filter(newcomer=seat.user_id or 0, is_accepted=True)
    return bool(user and not user.is_banned and pupils.filter(mentor=user).exists())


def notes_on(seat: Seat, reader: User | None) -> QuerySet[Note]:
    """Only the player and a note's author may read it."""
    if not reader:
        return seat.notes.none()
    own = seat.notes.filter(Q(author=reader) | Q(seat__user=reader))
    return own.exclude(author__in=kept_apart_from(reader)).select_related("author")


@transaction.atomic
def add_note(user: User, seat: Seat, move: int, text: str) -> None:
    if not may_annotate(user, seat):
        raise NotAllowed("Only this player's mentor can leave notes.")
    if not 0 <= move <= swaps_on_board(seat):
        raise BadInput.in_field("move", "This game has no such move.")
    # A double click sends two at once.
    Seat.objects.select_for_update(no_key=True).get(pk=seat.pk)
    if not seat.notes.filter(author=user).exists():
        url = reverse("neocrush:replay", args=[seat.game_id], query={"seat": seat.pk})
        notify([seat.user_id], Subject.CLUB, "left notes on your game.", url, user)
    if not seat.notes.filter(author=user, move=move, text=text).exists():
        seat.notes.create(author=user, move=move, text=text)


def delete_note(user: User, note_id: int) -> None:
    own = Note.objects.filter(Q(author=user) | Q(seat__user=user))
    get_or_refuse(own, note_id, "note").delete()


def end_mentorship(mentorship: Mentorship, leaver: User) -> None:
    other = {mentorship.mentor_id, mentorship.newcomer_id} - {leaver.pk}
    what = "Your mentoring" if mentorship.is_accepted else "A request for a mentor"
    club = mentorship.club
    notify(other, Subject.CLUB, f"{what} in {club.name} has ended.", club.url_of("mentors"))
    drop(mentorship)


def drop(mentorship: Mentorship) -> None:
    """The mentor is disconnected, since they may be watching a private game at this moment."""
    mentorship.delete()
    rooms.evict(mentorship.mentor_id)
    rooms.changed(mentorship.club.room)
