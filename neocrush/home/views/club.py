"""What a club's pages show, as live regions."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, F, Q, Sum
from django.urls import reverse
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime.audience import Audience
from crosshoc_site.foundation.realtime.regions import Describe, Region, region
from crosshoc_site.foundation.web.http import absolute
from crosshoc_site.foundation.web.periods import open_at
from neocrush.activities.models import Goal, Hunt
from neocrush.activities.services import broadcasts, challenges, guild_matches, mentoring
from neocrush.chat.blocks import kept_apart
from neocrush.clubs.access import one
from neocrush.clubs.models import Club, Mentorship, PostKind, Reply, Role
from neocrush.home import figures
from neocrush.hub.readers import Readers
from neocrush.matches.models import Match, Status
from neocrush.ranked.models import PlayerStats
from neocrush.ranked.services import leaderboards
from neocrush.ranked.views import CLOCKS, leaderboard
from neocrush.rewards.tallies import Measure

FEED_LENGTH, LEADERS_SHOWN, MEMBERS_A_PAGE, FEW = 8, 10, 48, 3
Context = dict[str, Any]


def club_region(part: str, every: float = 30) -> Callable[[Describe], Region]:
    """For a function of the audience, the club and its `Readers`. Outsiders are sent away."""

    def decorate(describe: Describe) -> Region:
        @wraps(describe)
        def for_insiders(audience: Audience, club_id: int, **arguments: int) -> Context:
            club = one(Club.objects.all(), club_id, "club")
            readers = Readers(club, audience)
            audience.admit(readers.inside)
            return {"club": club, "readers": readers} | describe(
                audience, club, readers, **arguments
            )

        return region(f"neocrush/clubs/{part}_live.html", "club.{club_id}", every)(for_insiders)

    return decorate


@club_region("overview")
def overview(audience: Audience, club: Club, readers: Readers) -> Context:
    posts = club.posts.select_related("user").order_by("-posted_at", "-id")
    news = Paginator(posts.filter(kind=PostKind.NEWS), FEED_LENGTH)
    announcements = Paginator(posts.filter(kind=PostKind.ANNOUNCEMENT), FEW)
    records = [
        (label, leaderboards.record(seconds, club)) for seconds, label in sorted(CLOCKS.items())
    ]
    return leaderboard(audience, LEADERS_SHOWN, club) | {
        "broadcast": broadcasts.on_air(club),
        "announcements": announcements.get_page(audience.query.get("announcements")),
        "praise": posts.filter(kind=PostKind.PRAISE)[:FEW],
        "page": news.get_page(audience.query.get("page")),
        "records": [(label, record) for label, record in records if record],
        "honours": _honours(club),
        "nights": _nights(club),
        "championships": club.tournaments.filter(finished_at=None)
        .order_by("created_at")
        .annotate(entrant_count=Count("entrants")),
        "goals": [_goal(goal) for goal in club.goals.filter(open_at(timezone.now()))],
    }


def _honours(club: Club) -> list[tuple[str, Any, str]]:
    stats = PlayerStats.objects.filter(user__in=club.members.values("user")).select_related("user")
    titles = [
        ("Longest win streak", "best_win_streak", "{:,} in a row"),
        ("Most games", "total_games", "{:,} played"),
        ("Highest rating", "rating", "{}"),
    ]
    honours = []
    for title, column, figure in titles:
        eligible = stats.filter(**{"rated_games__gt" if column == "rating" else f"{column}__gt": 0})
        if best := eligible.order_by(f"-{column}", "pk").first():
            honours.append((title, best.user, figure.format(getattr(best, column))))
    return honours


def _nights(club: Club) -> list[tuple[Any, set[int]]]:
    """Each with who is coming."""
    replies = Reply.objects.filter(night__club=club, occasion=F("night__next_at"))
    coming = defaultdict(set)
    for night_id, user_id in replies.values_list("night", "user"):
        coming[night_id].add(user_id)
    nights = club.nights.exclude(next_at=None).order_by("next_at", "pk")
    return [(night, coming[night.pk]) for night in nights]


@club_region("members")
def members(audience: Audience, club: Club, readers: Readers) -> Context:
    listed = club.members.select_related("user", "guild").order_by("-role", "user__username")
    page = Paginator(listed, MEMBERS_A_PAGE).get_page(audience.query.get("page"))
    managers: dict[str, set[int]] = {
        Role.MEMBER: readers.organisers,
        Role.ORGANISER: readers.owners,
    }
    outside = club.memberships.select_related("user").order_by("id")
    return {
        "page": page,
        "rows": [(each, managers.get(each.role)) for each in page],
        "applicants": outside.filter(role=Role.APPLICANT),
        "banned": outside.filter(role=Role.BANNED),
        "invitation": absolute(reverse("neocrush:club_door", args=[club.pk, club.invite_code])),
    }


def _in_guild(readers: Readers, guild_id: int | None) -> set[int]:
    return readers.where(lambda access: access.is_member and access.member().guild_id == guild_id)


@club_region("guilds")
def guilds(audience: Audience, club: Club, readers: Readers) -> Context:
    standings = guild_matches.standings(club)
    return {
        "standings": [(each, _in_guild(readers, each.guild.pk)) for each in standings],
        "guildless": _in_guild(readers, None),
        "invitations": club.guilds.annotate(invitee=F("invitees")).order_by("id"),
        "matches": _with_games(club.guild_matches.all()),
    }


def _with_games(matches: Any) -> Any:
    played = matches.exclude(game__status=Status.CANCELLED)
    return played.select_related("game").order_by("-id")[:LEADERS_SHOWN]


@club_region("guild")
def guild(audience: Audience, club: Club, readers: Readers, guild_id: int) -> Context:
    guild = one(club.guilds.all(), guild_id, "guild")
    own, invitees = _in_guild(readers, guild.pk), list(guild.invitees.order_by("username"))
    invited = {each.pk for each in invitees}
    apart = kept_apart([captain_id := guild.captain_id or 0])[captain_id]
    free = club.members.filter(guild=None).exclude(user__in=invited | apart)
    return {
        "guild": guild,
        "members": guild.members.select_related("user").order_by("joined_at", "pk"),
        "invitees": invitees,
        "invitable": free.select_related("user").order_by("user__username"),
        "matches": _with_games(guild_matches.matches_of(guild)),
        "own": own,
        "captain": own & {guild.captain_id},
        "invited": invited,
        "uninvited": readers.members - own - invited,
    }


@club_region("challenges")
def hunts_and_goals(audience: Audience, club: Club, readers: Readers) -> Context:
    return {
        "goals": [_goal(goal) for goal in _current_and_latest(club.goals.all())],
        "hunts": [_hunt(hunt, audience) for hunt in _current_and_latest(club.hunts.all())],
    }


def _current_and_latest(periods: Any) -> list[Any]:
    now, latest_first = timezone.now(), periods.order_by("-ends_at", "pk")
    return [
        *latest_first.filter(ends_at__gt=now),
        *latest_first.filter(ends_at__lte=now)[: 2 * FEW],
    ]


def _goal(goal: Goal) -> Context:
    in_order = challenges.standing(goal).order_by("seat__user")
    shares = in_order.values_list("seat__user", "seat__user__username")
    given = Counter({(pk, name): amount for pk, name, amount in shares.annotate(Sum("amount"))})
    return {
        "goal": goal,
        "total": given.total(),
        "percent": min(100 * given.total() // goal.target, 100),
        "best": [(name, amount) for (_, name), amount in given.most_common(FEW) if name],
        "given": [(pk, amount) for (pk, _), amount in given.items()],
    }


def _hunt(hunt: Hunt, audience: Audience) -> Context:
    def tasks(reached: dict[str, int]) -> list[tuple[str, int, int]]:
        return [
            (label, min(reached.get(name, 0), hunt.targets[name]), hunt.targets[name])
            for name, label in Measure.choices
            if name in hunt.targets
        ]

    hunters = list(hunt.hunters.select_related("user").order_by("finished_at", "pk"))
    not_begun = audience.ids - {each.user_id for each in hunters}
    return {
        "hunt": hunt,
        "progress": [(not_begun, tasks({})), *((h.user_id, tasks(h.reached)) for h in hunters)],
        "finishers": [each for each in hunters if each.finished_at],
    }


@club_region("mentors", every=5)
def mentors(audience: Audience, club: Club, readers: Readers) -> Context:
    present = readers.members
    own = Mentorship.objects.filter(Q(mentor__in=present) | Q(newcomer__in=present))
    pairs = list(own.select_related("mentor", "newcomer").order_by("id"))
    offering = readers.where(lambda access: access.is_member and access.member().mentor_offer)
    offers = list(club.members.exclude(mentor_offer="").select_related("user").order_by("pk"))
    apart = kept_apart([each.user_id for each in offers])
    return {
        "mentors": [(each, audience.ids - apart[each.user_id]) for each in offers],
        "pairs": [
            (pair, reader, _games_of(pair, reader))
            for pair in pairs
            for reader in (pair.mentor, pair.newcomer)
            if pair.club_id == club.pk and reader.pk in present
        ],
        "may_ask": present - {pair.newcomer_id for pair in pairs},
        "not_offering": present - offering,
        "experienced": mentoring.experienced(present),
    }


def _games_of(pair: Mentorship, reader: User) -> Context:
    visible = Match.objects.visible_to(reader).filter(seats__user=pair.newcomer)
    finished = figures.history_of(pair.newcomer, reader)[:FEW]
    return {
        "running": visible.filter(due_at__isnull=False, rated=False).order_by("-created_at")[:FEW],
        "history": figures.results_in(finished, pair.newcomer),
    }


BY_PAGE = {
    "overview": overview,
    "members": members,
    "guilds": guilds,
    "guild": guild,
    "challenges": hunts_and_goals,
    "mentors": mentors,
}
