"""Founding, editing and closing a club."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction
from django.urls import reverse

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.files.deleting import delete_on_commit
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.web.gone import ANYONE, Gone, remember
from crosshoc_site.foundation.web.refusals import BadInput, WrongState
from neocrush.clubs.access import Access
from neocrush.clubs.models import Club, Role, new_code
from neocrush.clubs.services import feed
from neocrush.clubs.signals import club_closing

MAX_CLUBS_OWNED = 5


@contextmanager
def name_must_be_free() -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        raise BadInput.in_field("name", "That name is taken.") from error


@transaction.atomic
def found(user: User, details: Mapping[str, Any]) -> Club:
    user.check_not_banned()
    if user.memberships.filter(role=Role.OWNER).count() >= MAX_CLUBS_OWNED:
        raise WrongState(f"You own {MAX_CLUBS_OWNED} clubs. Hand one over or close it first.")
    with name_must_be_free():
        club = Club.objects.create(**details)
    club.memberships.create(user=user, role=Role.OWNER)
    feed.post_news(club, user.pk, "founded the club.")
    return club


def update(access: Access, details: Mapping[str, Any]) -> None:
    access.require_organiser()
    club, before = access.club, _pictures(access.club)
    for name, value in details.items():
        setattr(club, name, value)
    with name_must_be_free():
        club.save()
    _delete_on_commit(before - _pictures(club))


def renew_links(access: Access) -> None:
    """The old invitation and the old overlay address stop working."""
    access.require_organiser()
    access.club.invite_code, access.club.overlay_code = new_code(), new_code()
    access.club.save()


def close(access: Access) -> None:
    access.require_owner()
    delete(access.club)


def delete(club: Club) -> None:
    club_closing.send(Club, club=club)
    told = club.memberships.exclude(role=Role.BANNED).user_ids()
    notify(told, Subject.CLUB, f"{club.name} has closed.", reverse("neocrush:clubs"))
    _delete_on_commit(_pictures(club))
    gone = Gone("This club has closed.", reverse("neocrush:clubs"), "Find another club")
    remember(club.get_absolute_url(), gone, readers_of(club))
    club.delete()


def readers_of(club: Club) -> Iterable[int | None]:
    """The ids of those who may see inside a club, which for an open one is `ANYONE`."""
    return ANYONE if club.is_open else list(club.members.user_ids())


def _pictures(club: Club) -> set[str]:
    return {picture.name for picture in (club.logo, club.backdrop) if picture.name}


def _delete_on_commit(names: set[str]) -> None:
    for name in names:
        delete_on_commit(name)
