"""A club's pages."""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, F, Q, Sum
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from crosshoc_site.accounts.authentication import member_or_none, player_or_none
from crosshoc_site.common.http import PageRequest, absolute, see_other
from crosshoc_site.common.periods import open_at
from neocrush.clubs import members
from neocrush.clubs.access import Access, clubs_of, look_up, one, oversees_clubs
from neocrush.clubs.models import BELONGING, Club, Mentorship, PostKind, Role
from neocrush.community import broadcasts, challenges, guild_matches, mentoring
from neocrush.community.models import Goal, Hunt
from neocrush.competition import leaderboards
from neocrush.competition.models import PlayerStats
from neocrush.hub import figures
from neocrush.hub.pages import View, explaining_refusals, live_page, page
from neocrush.hub.views.rankings import CLOCKS, leaderboard
from neocrush.matches.models import Game, Status
from neocrush.rewards.tallies import Measure

A_PAGE = 24
FEED_LENGTH, LEADERS_SHOWN, FEW = 8, 10, 3
Context = dict[str, Any]


@require_safe
def listing(request: PageRequest) -> HttpResponse:
    member = member_or_none(request)
    own = [each.club_id for each in clubs_of(member)] if member else []
    belongs = Q(memberships__role__in=BELONGING, memberships__user__is_banned=False)
    clubs = Club.objects.annotate(size=Count("memberships", filter=belongs)).order_by("-size", "id")
    words = request.GET.get("name", "").replace("\0", "")[:60]
    others = clubs.exclude(pk__in=own).filter(name__icontains=words)
    context = {
        "own": clubs.filter(pk__in=own),
        "words": words,
        "page": Paginator(others, A_PAGE).get_page(request.GET.get("page")),
        "oversees": oversees_clubs(member),
    }
    return page(request, player_or_none(request), "clubs/list", context)


def frame_of(access: Access) -> Context:
    club = access.club
    return {"club": club, "access": access, "broadcast": access.can_see and broadcasts.on_air(club)}


def club_page(name: str) -> Callable[[Callable[..., Context]], View]:
    """Make a view of a function that gives a page's context. Outsiders get the club's door."""

    def decorate(describe: Callable[..., Context]) -> View:
        @never_cache
        @require_safe
        @explaining_refusals
        @wraps(describe)
        def view(request: PageRequest, club_id: int, **arguments: Any) -> HttpResponseBase:
            access = look_up(club_id, member_or_none(request))
            if not access.can_see or request.htmx.target == "door":
                return door(request, club_id=club_id)
            context = frame_of(access) | describe(request, access, **arguments)
            return live_page(request, f"clubs/{name}", context | {"part": name})

        return view

    return decorate


@never_cache
@require_safe
@explaining_refusals
def door(request: PageRequest, club_id: int, code: str = "") -> HttpResponse:
    access = look_up(club_id, member_or_none(request))
    if request.htmx:
        is_waiting = request.htmx.target == "door" and access.role == Role.APPLICANT
        return HttpResponse(status=204) if is_waiting else HttpResponseClientRefresh()
    if access.is_member:
        return see_other(access.club.get_absolute_url())
    context = {"code": code, "is_invited": members.is_invited(access, code)}
    return page(request, player_or_none(request), "clubs/door", frame_of(access) | context)


@club_page("overview")
def overview(request: PageRequest, access: Access) -> Context:
    club = access.club
    posts = club.posts.select_related("user").order_by("-posted_at", "-id")
    news = Paginator(posts.filter(kind=PostKind.NEWS), FEED_LENGTH)
    announcements = Paginator(posts.filter(kind=PostKind.ANNOUNCEMENT), FEW)
    records = [
        (label, leaderboards.record(seconds, club)) for seconds, label in sorted(CLOCKS.items())
    ]
    return leaderboard(request, LEADERS_SHOWN, club) | {
        "announcements": announcements.get_page(request.GET.get("announcements")),
        "praise": posts.filter(kind=PostKind.PRAISE)[:FEW],
        "page": news.get_page(request.GET.get("page")),
        "records": [(label, record) for label, record in records if record],
        "honours": _honours(club),
        "nights": _nights(access),
        "championships": club.tournaments.filter(finished_at=None).annotate(
            entrant_count=Count("entrants")
        ),
        "goals": [_goal(goal, access) for goal in club.goals.filter(open_at(timezone.now()))],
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


def _nights(access: Access) -> Any:
    is_next = Q(replies__occasion=F("next_at"))
    own = is_next & Q(replies__user=access.user.pk if access.user else 0)
    coming = access.club.nights.exclude(next_at=None).order_by("next_at")
    return coming.annotate(
        coming=Count("replies", filter=is_next), is_own=Count("replies", filter=own)
    )


@club_page("members")
def members_page(request: PageRequest, access: Access) -> Context:
    club = access.club
    listed = club.members.select_related("user", "guild").order_by("-role", "user__username")
    context: Context = {"page": Paginator(listed, 2 * A_PAGE).get_page(request.GET.get("page"))}
    if access.is_organiser:
        outside = club.memberships.select_related("user").order_by("id")
        context["applicants"] = outside.filter(role=Role.APPLICANT)
        context["banned"] = outside.filter(role=Role.BANNED)
        context["invitation"] = absolute(
            reverse("neocrush:club_door", args=[club.pk, club.invite_code])
        )
    return context


@club_page("guilds")
def guilds_page(request: PageRequest, access: Access) -> Context:
    club, user = access.club, access.user
    return {
        "standings": guild_matches.standings(club),
        "invitations": user.guild_invitations.filter(club=club) if user else [],
        "matches": _with_games(club.guild_matches.all()),
    }


def _with_games(matches: Any) -> Any:
    played = matches.exclude(game__status=Status.CANCELLED)
    return played.select_related("game", "winner").order_by("-id")[:LEADERS_SHOWN]


@club_page("guild")
def guild_page(request: PageRequest, access: Access, guild_id: int) -> Context:
    guild, user = one(access.club.guilds.all(), guild_id, "guild"), access.user
    is_own = access.is_member and access.member().guild == guild
    free = access.club.members.filter(guild=None).exclude(user__in=guild.invitees.all())
    return {
        "guild": guild,
        "members": guild.members.select_related("user").order_by("joined_at"),
        "is_own": is_own,
        "is_captain": is_own and guild.captain == user,
        "is_invited": user and guild.invitees.filter(pk=user.pk).exists(),
        "invitable": free.select_related("user").order_by("user__username"),
        "matches": _with_games(guild_matches.matches_of(guild)),
    }


@club_page("challenges")
def challenges_page(request: PageRequest, access: Access) -> Context:
    club = access.club
    return {
        "goals": [_goal(goal, access) for goal in club.goals.order_by("-ends_at")[: 2 * FEW]],
        "hunts": [_hunt(hunt, access) for hunt in club.hunts.order_by("-ends_at")[: 2 * FEW]],
    }


def _goal(goal: Goal, access: Access) -> Context:
    shares = challenges.standing(goal).values_list("seat__user__username").annotate(Sum("amount"))
    given = Counter(dict(shares))
    return {
        "goal": goal,
        "total": given.total(),
        "percent": min(100 * given.total() // goal.target, 100),
        "best": [(name, amount) for name, amount in given.most_common(FEW) if name],
        "own": given[access.user.username] if access.user else 0,
    }


def _hunt(hunt: Hunt, access: Access) -> Context:
    own = hunt.hunters.filter(user=access.user).first() if access.user else None
    reached = own.reached if own else {}
    return {
        "hunt": hunt,
        "tasks": [
            (label, min(reached.get(name, 0), hunt.targets[name]), hunt.targets[name])
            for name, label in Measure.choices
            if name in hunt.targets
        ],
        "finishers": hunt.hunters.exclude(finished_at=None)
        .select_related("user")
        .order_by("finished_at"),
    }


@club_page("mentors")
def mentors_page(request: PageRequest, access: Access) -> Context:
    club, user = access.club, access.user
    context: Context = {"mentors": club.members.exclude(mentor_offer="").select_related("user")}
    if user and access.is_member:
        own = Mentorship.objects.of(user).select_related("mentor", "newcomer").order_by("id")
        context["pairs"] = [(pair, _games_of(pair, access)) for pair in own.filter(club=club)]
        context["has_mentor"] = own.filter(newcomer=user).exists()
        context["is_experienced"] = mentoring.is_experienced(user)
    return context


def _games_of(pair: Mentorship, access: Access) -> Context:
    visible = Game.objects.visible_to(access.user).filter(seats__user=pair.newcomer)
    finished = figures.history_of(pair.newcomer, access.user)[:FEW]
    return {
        "running": visible.filter(due_at__isnull=False, rated=False).order_by("-created_at")[:FEW],
        "history": figures.results_in(finished, pair.newcomer),
    }
