"""Moves a guest's progress and settings to their account, unless it has its own or better."""

from crosshoc_site.foundation.accounts.models import User
from neocrush.solo.models import Preferences
from neocrush.solo.services.progress import keep_best


def hand_over(guest: User, member: User) -> None:
    for result in guest.progress.all():
        keep_best(member.pk, result.key, result)
    days_taken = member.dailies.filter(as_guest=True).values("daily")
    guest.dailies.exclude(daily__in=days_taken).update(user=member)
    if not Preferences.objects.filter(user=member).exists():
        Preferences.objects.filter(user=guest).update(user=member)
