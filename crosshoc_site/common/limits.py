"""How often somebody may do a thing. The counts are in the cache that all processes share.

Signing in, signing up and resets have allauth's limits, and chat counts its own messages.
"""

import time
from dataclasses import dataclass

from allauth.core.internal.ratelimit import get_ip
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest

from crosshoc_site.common.errors import TooMany


@dataclass(frozen=True)
class Limit:
    what: str
    count: int
    minutes: int

    def take(self, who: object) -> None:
        if not settings.RATE_LIMITS:
            return
        seconds = 60 * self.minutes
        key = f"limit:{self.what.replace(' ', '-')}:{who}:{time.time() // seconds:.0f}"
        if not cache.add(key, 1, 2 * seconds) and cache.incr(key) > self.count:
            wait = "a minute" if self.minutes == 1 else "a few minutes"
            raise TooMany(f"That is too many {self.what}. Try again in {wait}.")

    def take_for(self, request: HttpRequest) -> None:
        """Members count one by one, since a whole club may share an address."""
        self.take(request.user.pk or get_ip(request))


SEARCHES = Limit("searches", 240, minutes=1)
NEW_GAMES = Limit("new games", 30, minutes=1)
NEW_GUESTS = Limit("guests from one address", 60, minutes=10)
REVIEWS = Limit("reviews", 20, minutes=10)
REPORTS = Limit("reports", 30, minutes=10)
FEEDBACK = Limit("messages to the staff", 10, minutes=10)
EXPORTS = Limit("downloads", 5, minutes=10)
