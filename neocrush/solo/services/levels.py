"""Members' own levels: writing, publishing, liking and reporting them."""

from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from pydantic.alias_generators import to_camel

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.gone import ANYONE, Gone, remember
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, WrongState, get_or_refuse
from neocrush.engine.levels import BadLevel
from neocrush.matches.choices import Ending
from neocrush.matches.models import Match, Seat, store_terms
from neocrush.matches.services import new_seed
from neocrush.solo.models import Level, LevelQuerySet, LevelStatus, Progress
from neocrush.solo.schemas import LevelIn

MAX_LEVELS_EACH = 200
ORDERS = {"liked": "-like_count", "new": "-published_at", "played": "-plays"}


def browse(order: str) -> LevelQuerySet:
    return Level.objects.published().select_related("author").order_by(ORDERS[order], "-id")


def visible_level(level_id: int, user: User | None) -> Level:
    return get_or_refuse(Level.objects.visible_to(user).select_related("author"), level_id, "level")


def _own(level_id: int, author: User) -> Level:
    own = Level.objects.filter(author=author).select_for_update()
    level = get_or_refuse(own, level_id, "level")
    if level.status == LevelStatus.HIDDEN:
        raise WrongState("Staff have hidden this level, so it cannot be changed.")
    return level


def _public(level_id: int, user: User, verb: str) -> Level:
    level = get_or_refuse(Level.objects.published().select_for_update(), level_id, "level")
    if level.author_id == user.pk:
        raise NotAllowed(f"You cannot {verb} your own level.")
    return level


@transaction.atomic
def save_level(author: User, written: LevelIn, level_id: int | None = None) -> Level:
    try:
        terms = store_terms(written.read())
    except BadLevel as error:
        raise BadInput.in_field(to_camel(error.part), str(error)) from error
    level = _new(author) if level_id is None else _own(level_id, author)
    if level.is_published:
        raise WrongState("Withdraw the level before you change it.")
    if level.pk and (level.stored_terms, level.time_limit) != (terms, written.time_limit):
        _forget_results(level)
    level.title, level.stored_terms = written.title.strip(), terms
    level.time_limit = written.time_limit
    level.save()
    return level


def _new(author: User) -> Level:
    if author.levels.count() >= MAX_LEVELS_EACH:
        raise WrongState(f"You have {MAX_LEVELS_EACH} levels. Delete one to make room.")
    return Level(author=author, seed=new_seed())


def _forget_results(level: Level) -> None:
    """Wins and likes were for the level as it was."""
    level.is_beaten, level.like_count, level.plays, level.wins = False, 0, 0, 0
    level.likes.all().delete()
    Progress.objects.filter(key=level.key).delete()


@transaction.atomic
def publish(level_id: int, author: User) -> Level:
    level = _own(level_id, author)
    if not level.is_beaten:
        raise WrongState("Beat your level first, to show that it can be done.", code="not_beaten")
    level.status, level.published_at = LevelStatus.PUBLISHED, level.published_at or timezone.now()
    level.save()
    return level


@transaction.atomic
def withdraw(level_id: int, author: User) -> Level:
    level = _own(level_id, author)
    level.status = LevelStatus.DRAFT
    level.save()
    return level


def unpublished() -> Gone:
    """Whether its author or the staff took it down is between them."""
    onward = reverse("neocrush:levels"), "See other levels"
    return Gone("This level is no longer published.", *onward)


@transaction.atomic
def delete(level_id: int, author: User) -> None:
    level = _own(level_id, author)
    address, own = level.get_absolute_url(), reverse("neocrush:levels", query={"sort": "mine"})
    _remove(level)
    remember(address, Gone("You have deleted this level.", own, "See your levels"), [author.pk])


def _remove(level: Level) -> None:
    if level.published_at:
        remember(level.get_absolute_url(), unpublished(), ANYONE)
    Progress.objects.filter(key=level.key).delete()
    level.delete()


@transaction.atomic
def forget(user: User) -> None:
    """Delete a member's levels and likes."""
    for level in Level.objects.filter(author=user):
        _remove(level)
    for level in Level.objects.filter(likes__user=user).select_for_update(of=["self"]):
        level.likes.filter(user=user).delete()
        level.like_count = level.likes.count()
        level.save()


@transaction.atomic
def set_like(level_id: int, user: User, *, liked: bool) -> Level:
    level = _public(level_id, user, "like")
    if liked:
        level.likes.get_or_create(user=user)
    else:
        level.likes.filter(user=user).delete()
    level.like_count = level.likes.count()
    level.save()
    return level


@transaction.atomic
def report(level_id: int, user: User, reason: str) -> None:
    limits.REPORTS.take(user.pk)
    level = _public(level_id, user, "report")
    if level.reports.get_or_create(user=user, defaults={"reason": reason})[1]:
        level.is_reported = True
        level.save()


def moderate(levels: LevelQuerySet, *, hide: bool) -> int:
    """A level that is shown again goes back to its author as a draft."""
    chosen = Level.objects.filter(pk__in=list(levels.values_list("pk", flat=True)))
    if hide:
        return chosen.update(status=LevelStatus.HIDDEN, is_reported=False)
    chosen.filter(status=LevelStatus.HIDDEN).update(status=LevelStatus.DRAFT)
    return chosen.update(is_reported=False)


def count_play(level_id: int, game: Match, seat: Seat) -> bool:
    """Count a finished game, unless the level has been changed or deleted since it began."""
    level = Level.objects.select_for_update().filter(pk=level_id).first()
    if not level or (level.terms, level.time_limit) != (game.terms, game.time_limit):
        return False
    won, row = seat.ending == Ending.GOAL, Level.objects.filter(pk=level_id)
    if seat.user_id != level.author_id:
        row.update(plays=F("plays") + 1, wins=F("wins") + int(won))
    elif won:
        row.update(is_beaten=True)
    return True
