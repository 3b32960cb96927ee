from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.models import Subject
from neocrush.achievements.catalogue import Achievement, achievements
from neocrush.achievements.measures import FLEETING, figures_of
from neocrush.achievements.models import Unlock
from neocrush.clubs.access import clubs_of
from neocrush.clubs.services import feed


@dataclass(frozen=True)
class Progress:
    achievement: Achievement
    reached: int
    unlock: Unlock | None

    @property
    def percent(self) -> int:
        return 100 if self.unlock else min(100 * self.reached // self.achievement.target, 100)


def progress_of(user: User | None) -> list[Progress]:
    figures = figures_of(user) if user else {}
    unlocks = {unlock.key: unlock for unlock in user.unlocks.all()} if user else {}
    return [
        Progress(each, figures.get(each.measure, 0), unlocks.get(key))
        for key, each in achievements().items()
    ]


def review(user: User) -> list[Progress]:
    """Unlock whatever has been earned. A guest unlocks nothing until they have an account."""
    return [
        _unlock(user, each) if each.percent == 100 and not (each.unlock or user.is_guest) else each
        for each in progress_of(user)
    ]


@transaction.atomic
def _unlock(user: User, earned: Progress) -> Progress:
    unlock, is_new = user.unlocks.get_or_create(key=earned.achievement.key)
    if is_new:
        name, url = earned.achievement.name, unlock.get_absolute_url()
        notify([user.pk], Subject.UNLOCK, f"Achievement unlocked: {name}", url)
        for membership in clubs_of(user):
            feed.post_news(membership.club, user.pk, f"unlocked {name}.", url)
    return Progress(earned.achievement, earned.reached, unlock)


@contextmanager
def taking_back(users: list[User], since: datetime | None) -> Iterator[None]:
    """Void a game that ended at `since` in this block, and what it unlocked is locked again."""
    before = {user: figures_of(user) for user in users}
    yield
    # These come and go, so one that was reached before the game owes it nothing.
    peaks = [key for key, each in achievements().items() if each.measure in FLEETING]
    for user in users:
        after = figures_of(user)
        for unlock in user.unlocks.exclude(key__in=peaks, unlocked_at__lt=since):
            measure, target = unlock.achievement.measure, unlock.achievement.target
            if after[measure] < target <= before[user][measure]:
                user.notifications.filter(url=unlock.get_absolute_url()).delete()
                feed.retract(user=user, url=unlock.get_absolute_url())
                unlock.delete()
