from dataclasses import dataclass

from django.db import transaction

from crosshoc_site.accounts.models import User
from crosshoc_site.live.models import Subject
from crosshoc_site.live.notifications import notify
from neocrush.achievements.catalogue import Achievement, achievements
from neocrush.achievements.figures import figures_of
from neocrush.achievements.models import Unlock
from neocrush.clubs import feed
from neocrush.clubs.access import clubs_of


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
    """Unlock whatever has been earned. A guest's wait until they have an account."""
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
            feed.report(membership.club, user.pk, f"unlocked {name}.", url)
    return Progress(earned.achievement, earned.reached, unlock)
