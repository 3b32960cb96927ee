"""Rate limits, such as on sign-ins and chat, counted in the cache that all processes share."""

import math
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from hashlib import sha256
from ipaddress import IPv6Address, IPv6Network

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from crosshoc_site.foundation.web.refusals import TooMany

# The cache holds one number, `end * _ROOM + count`, so one atomic step both counts and says
# when the period ends.
_ROOM = 10**6

_refusal: ContextVar[TooMany | None] = ContextVar("refusal", default=None)


@dataclass(frozen=True)
class Limit:
    """A period starts with the first use, and the count starts afresh after it."""

    what: str
    count: int
    minutes: int

    def take(self, who: object) -> None:
        if wait := self._use(who):
            raise self._refuse(wait)

    def take_for(self, request: HttpRequest) -> None:
        """Members count one by one, since a whole club may share an address."""
        self.take(request.user.pk or network_of(request))

    def allows(self, who: object) -> bool:
        """Count a use, as `take` does, where going over is nobody's error."""
        return not self._use(who)

    def check(self, who: object) -> None:
        """Refuse once nothing is left, but count nothing."""
        if settings.RATE_LIMITS and (wait := self._wait(cache.get(self._key(who), 0) + 1)):
            raise self._refuse(wait)

    def give_back(self, who: object) -> None:
        if settings.RATE_LIMITS:
            cache.decr(self._key(who))

    def _use(self, who: object) -> int:
        if not settings.RATE_LIMITS:
            return 0
        key, seconds, now = self._key(who), 60 * self.minutes, int(time.time())
        first = (now + seconds) * _ROOM + 1
        tally = first if cache.add(key, first, 2 * seconds) else cache.incr(key)
        if tally // _ROOM <= now:
            cache.set(key, first, 2 * seconds)
        return self._wait(tally)

    def _wait(self, tally: int) -> int:
        end, used = divmod(tally, _ROOM)
        return max(0, end - int(time.time())) if used > self.count else 0

    def _key(self, who: object) -> str:
        return "limit:" + sha256(ascii((self.what, self.minutes, who)).encode()).hexdigest()

    def _refuse(self, seconds: int) -> TooMany:
        wait = "a minute" if seconds <= 60 else f"{math.ceil(seconds / 60)} minutes"
        refusal = TooMany(
            f"That is too many {self.what}. Try again in {wait}.", retry_after=seconds
        )
        _refusal.set(refusal)
        return refusal


def network_of(request: HttpRequest) -> str:
    """An IPv6 visitor may choose any address of their /64, so that counts as one."""
    address: str = request.META.get("REMOTE_ADDR", "")
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))


def say_when_to_retry(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware. A form shows a limit among its errors, and is still sent as a refusal."""

    def middleware(request: HttpRequest) -> HttpResponse:
        _refusal.set(None)
        response = get_response(request)
        if refusal := _refusal.get():
            response["Retry-After"] = refusal.headers["Retry-After"]
            # htmx would not show the form.
            if response.status_code == 200 and "HX-Request" not in request.headers:
                response.status_code = refusal.status
        return response

    return middleware


SEARCHES = Limit("searches", 240, minutes=1)
NEW_GAMES = Limit("new games", 30, minutes=1)
NEW_GUESTS = Limit("guests from one address", 120, minutes=10)
# A whole room arrives from one address, and some mistype.
ARENA_GUESTS = Limit("arena guests from one address", 600, minutes=10)
WRONG_ARENA_CODES = [Limit("wrong codes", 100, minutes=1), Limit("wrong codes", 300, minutes=60)]
REVIEWS = Limit("reviews", 20, minutes=10)
FOLLOWS = Limit("new follows", 60, minutes=10)
REPORTS = Limit("reports", 30, minutes=10)
FEEDBACK = Limit("messages to the staff", 10, minutes=10)
# For the whole site. Past it, messages still reach the inbox.
STAFF_MAILS = Limit("mails to the staff", 60, minutes=60)
WRONG_CODES = Limit("wrong discount codes", 20, minutes=10)
# Discord bars a site that calls too many webhooks which do not exist.
DISCORD_TESTS = Limit("tests of a webhook", 10, minutes=10)
EXPORTS = Limit("downloads", 5, minutes=10)

# A club arrives together from one address, so these leave room for twice sixty people.
SIGN_UPS = Limit("sign-ups from one network", 120, minutes=10)
# A full arena's guests may all sign up at its end.
ARENA_SIGN_UPS = Limit("sign-ups of guests from one network", 300, minutes=10)
SIGN_INS = Limit("sign-ins from one network", 120, minutes=1)
FAILED_SIGN_INS = [
    Limit("failed sign-ins from one network", 30, minutes=1),
    Limit("failed sign-ins from one network", 100, minutes=10),
]
GUESSES = Limit("wrong attempts", 5, minutes=5)

# Anybody can name another person's mailbox, and must not be able to fill it.
RESETS = Limit("resets from one network", 20, minutes=1)
RESET_MAILS = Limit("requests for that address", 5, minutes=10)
VERIFICATIONS = Limit("requests for a link", 1, minutes=2)
VERIFICATION_MAILS = Limit("requests for a link to that address", 5, minutes=60)
NOTICES = Limit("notices", 10, minutes=60)
