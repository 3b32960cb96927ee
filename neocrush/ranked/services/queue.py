"""The queue for ranked games. A player who abandons games gets strikes, and has to wait."""

import math
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.refusals import TooMany, WrongState
from neocrush.chat.blocks import blocked_pairs
from neocrush.matches import contests, hosting
from neocrush.matches.choices import DEFAULT_SECONDS, Bot, GameType, Mode
from neocrush.matches.models import Match, Seat
from neocrush.ranked.models import Strike, Ticket
from neocrush.ranked.services.stats import stats_of
from neocrush.ranked.skill import Seeker, pair_up

TICKET_LASTS = timedelta(seconds=10)
BOT_OFFERED_AFTER = timedelta(seconds=15)
COUNTDOWN = timedelta(seconds=5)
STRIKES_WITHIN = timedelta(days=1)
# After a first strike, a second, a third, and any more.
WAITS = [timedelta(minutes=minutes) for minutes in (0, 2, 10, 30)]
_IS_BUSY = Q(is_in_rated_game=True) | Q(
    game__game_type=GameType.TOURNAMENT, game__due_at__isnull=False
)


def give_strikes(game: Match) -> None:
    """A challenger is spared, since their game begins at a moment that the other chooses."""
    spared = game.host_id if game.invitees.exists() else None
    quitters = [s.user_id for s in contests.quitters(game) if s.user_id and s.user_id != spared]
    Strike.objects.bulk_create(Strike(user_id=user_id, game=game) for user_id in quitters)


def rated_seat(user: User, mode: str) -> Seat:
    """An unsaved seat for a member who may play a rated game now."""
    user.check_not_banned()
    now = timezone.now()
    strikes = list(user.strikes.filter(given_at__gt=now - STRIKES_WITHIN).order_by("-given_at"))
    if strikes and (left := strikes[0].given_at + WAITS[: len(strikes)][-1] - now) > timedelta():
        minutes = math.ceil(left / timedelta(minutes=1))
        advice = f"You left rated games unplayed, so the next has to wait {minutes} min."
        raise TooMany(advice, code="must_wait")
    return Seat(user=user, rating=stats_of(user).rating_at(mode))


def rated_game_of(user: User) -> Match | None:
    """One that has both its players."""
    own = Match.objects.filter(seats__user=user, seats__is_in_rated_game=True)
    return own.exclude(starts_at=None).first()


def join(user: User, mode: str = Mode.BATTLE) -> None:
    """A member waits for one mode at a time."""
    rating = rated_seat(user, mode).rating
    hosting.withdraw_challenges(Match.objects.filter(host=user, rated=True))
    if user.seats.filter(_IS_BUSY).exists():
        raise WrongState("Finish your ranked or tournament game first.", code="already_playing")
    if not ((ticket := renew(user)) and ticket.mode == mode):
        now = timezone.now()
        fresh = {"mode": mode, "rating": rating, "joined_at": now, "seen_at": now}
        Ticket.objects.update_or_create(user=user, defaults=fresh)
    pair_waiting()


def renew(user: User) -> Ticket | None:
    if ticket := ticket_of(user):
        Ticket.objects.filter(user=user).update(seen_at=timezone.now())
    return ticket


def ticket_of(user: User) -> Ticket | None:
    return Ticket.objects.filter(user=user, seen_at__gt=timezone.now() - TICKET_LASTS).first()


def leave(user: User) -> None:
    Ticket.objects.filter(user=user).delete()


def offered_bot(ticket: Ticket) -> str | None:
    if timezone.now() - ticket.joined_at < BOT_OFFERED_AFTER:
        return None
    return Bot.EASY if ticket.rating < 900 else Bot.MEDIUM if ticket.rating < 1200 else Bot.HARD


def pair_waiting() -> None:
    """Pairs are chosen with no lock held. Taking both tickets is what claims one."""
    now = timezone.now()
    busy = Seat.objects.filter(_IS_BUSY, user=OuterRef("user"))
    tickets = Ticket.objects.filter(~Exists(busy), seen_at__gt=now - TICKET_LASTS)
    queues = defaultdict(list)
    for each in tickets:
        queues[each.mode].append(
            Seeker(each.pk, each.rating, (now - each.joined_at).total_seconds())
        )
    for mode, seekers in queues.items():
        if len(seekers) > 1:
            for pair in pair_up(seekers, blocked_pairs([seeker.user_id for seeker in seekers])):
                with suppress(WrongState):
                    _start(pair, mode)


@transaction.atomic
def _start(pair: tuple[Seeker, Seeker], mode: str) -> None:
    for seeker in sorted(pair):
        if not Ticket.objects.filter(pk=seeker.user_id, mode=mode).delete()[0]:
            raise WrongState("That player has left the queue.")
    seats = [Seat(user_id=seeker.user_id, rating=seeker.rating) for seeker in sorted(pair)]
    hosting.pair([(Match(mode=mode, rated=True, time_limit=DEFAULT_SECONDS), seats)], COUNTDOWN)
