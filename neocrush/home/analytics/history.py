"""Who played and chatted on which day, in a club or on the whole site. Days are those of UTC."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.db.models.functions import TruncDate
from django.utils.functional import cached_property

from crosshoc_site.foundation.accounts.models import User
from neocrush.chat.models import Message
from neocrush.clubs.models import BELONGING, Club, Reply
from neocrush.matches.choices import Status
from neocrush.matches.models import Seat
from neocrush.tournaments.models import ArenaPlayer

M = TypeVar("M", bound=Model)
Days = dict[date, set[int]]
"""Who did something, by day."""

# Longer than a month of activity and than any absence that counts as drifting.
LOOKS_BACK = timedelta(days=90)


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def between(days: Days, first: date, length: int) -> set[int]:
    return set().union(*(days.get(first + timedelta(days=n), ()) for n in range(length)))


@dataclass(frozen=True)
class History:
    """For a club, only its own chats count, and only what people did while they were members."""

    club: Club | None
    today: date
    week_count: int

    @property
    def mondays(self) -> list[date]:
        latest = monday_of(self.today)
        return [latest - timedelta(weeks=n) for n in reversed(range(self.week_count))]

    @cached_property
    def members(self) -> dict[int, str]:
        """The present members' names, by id."""
        if self.club:
            return dict(self.club.members.values_list("user", "user__username"))
        users = User.objects.filter(is_guest=False, is_active=True)
        return dict(users.values_list("pk", "username"))

    @property
    def arrivals(self) -> dict[int, date]:
        """The day on which each first joined, whether or not they have stayed."""
        rows: Any = User.objects.filter(is_guest=False).values_list("pk", "date_joined")
        if self.club:
            stays = self.club.memberships.filter(role__in=BELONGING), self.club.past_memberships
            rows = [row for each in stays for row in each.values_list("user", "joined_at")]
        return {pk: joined.astimezone(UTC).date() for pk, joined in sorted(rows, reverse=True)}

    def _theirs(self, rows: QuerySet[M], who: str, when: str, since: date) -> QuerySet[M]:
        rows = rows.filter(**{f"{when}__gte": datetime.combine(since, time(), UTC)})
        if not self.club:
            return rows.filter(**{f"{who}__is_guest": False})
        present = self.club.memberships.filter(role__in=BELONGING)
        past = self.club.past_memberships.all()
        had_joined = Q(user=OuterRef(who), joined_at__lte=OuterRef(when))
        return rows.filter(
            Q(**{f"{who}__in": present.values("user").union(past.values("user"))}),
            Exists(present.filter(had_joined))
            | Exists(past.filter(had_joined, left_at__gt=OuterRef(when))),
        )

    def _days(self, rows: QuerySet[M], who: str, when: str) -> Days:
        recent = self._theirs(rows, who, when, self.mondays[0] - LOOKS_BACK).order_by()
        days: defaultdict[date, set[int]] = defaultdict(set)
        for day, user_id in recent.values_list(TruncDate(when, tzinfo=UTC), who).distinct():
            if day <= self.today:
                days[day].add(user_id)
        return dict(days)

    def _playing(self, condition: Q) -> Days:
        finished = Seat.objects.filter(condition, game__status=Status.COMPLETED)
        return self._days(finished, "user", "ends_at")

    @property
    def seats(self) -> QuerySet[Seat]:
        finished = Seat.objects.filter(game__status=Status.COMPLETED).order_by()
        return self._theirs(finished, "user", "ends_at", self.mondays[0])

    @cached_property
    def chatting(self) -> Days:
        messages = Message.objects.all()
        if self.club:
            rooms = [self.club.chat_room, *(guild.room for guild in self.club.guilds.all())]
            messages = messages.filter(room__in=rooms)
        return self._days(messages, "author", "sent_at")

    @cached_property
    def active(self) -> Days:
        return _joined(self._playing(Q()), self.chatting)

    @property
    def in_guild_matches(self) -> Days:
        club = self.club
        played = Q(game__guild_match__club=club) if club else Q(game__guild_match__isnull=False)
        return self._playing(played)

    @property
    def in_events(self) -> Days:
        """Tournament games, seasonal events' levels, and game nights that they said yes to."""
        played = Q(game__pairing__isnull=False) | Q(game__event_try__isnull=False)
        replies = Reply.objects.filter(night__club=self.club) if self.club else Reply.objects.all()
        return _joined(self._playing(played), self._days(replies, "user", "occasion"))

    @property
    def arenas(self) -> dict[tuple[date, str, UUID], dict[int, bool]]:
        """Every finished one, oldest first, with whether each of its players came as a guest."""
        players = ArenaPlayer.objects.exclude(entrant__place=None).order_by("arena__ends_at")
        if self.club:
            players = players.filter(arena__tournament__club=self.club)
        day = TruncDate("arena__tournament__starts_at", tzinfo=UTC)
        columns = "arena__tournament__name", "arena", "entrant__user", "came_as_guest"
        arenas = defaultdict[tuple[date, str, UUID], dict[int, bool]](dict)
        for began, name, pk, user_id, came_as_guest in players.values_list(day, *columns):
            arenas[began, name, pk][user_id] = came_as_guest
        return arenas


def _joined(one: Days, other: Days) -> Days:
    return {day: one.get(day, set()) | other.get(day, set()) for day in one.keys() | other.keys()}
