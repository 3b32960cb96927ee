"""Making the sample club that fixtures/ describes, and moving it along with the calendar."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db.models import F
from django.utils import timezone

from crosshoc_site.demo.club_history import History
from crosshoc_site.demo.samples import free_username, read_fixture
from crosshoc_site.foundation.accounts.models import User
from neocrush.clubs.models import Club, PostKind, Role
from neocrush.engine import chance
from neocrush.engine.goals import Goal as LevelGoal
from neocrush.engine.terms import Terms
from neocrush.events.models import Event
from neocrush.matches.models import store_terms
from neocrush.tournaments.models import Arena

DAYS_OF_HISTORY = 52
MOST_DAYS_MADE_UP = 7
WEEK = timedelta(weeks=1)


def create_club(owner: User, member: User) -> None:
    fixture, now = read_fixture("demo-club.toml"), timezone.now()
    if Club.objects.filter(name__iexact=fixture["name"]).exists():
        return
    club = Club.objects.create(
        name=fixture["name"], description=fixture["description"], is_sample=True
    )
    club.memberships.create(user=owner, role=Role.OWNER)
    club.memberships.create(user=member, role=Role.MEMBER)
    first, *_ = [_add_member(club, entry, fixture["guilds"]) for entry in fixture["member"]]
    club.posts.create(user=owner, kind=PostKind.ANNOUNCEMENT, text=fixture["announcement"])
    club.posts.create(user=first, kind=PostKind.PRAISE, text=fixture["thanks"])
    _plan(club, owner)
    history = History(club)
    history.play_championship("Sample championship", now - 1.5 * WEEK)
    history.play_arena("Sample arena", now - timedelta(days=5))
    history.play_event(_create_event(fixture["event"]))
    history.play_days(DAYS_OF_HISTORY)
    history.send_dare()


def _add_member(club: Club, entry: dict[str, Any], emblems: dict[str, str]) -> User:
    joined = timezone.now() - timedelta(days=entry["joined"])
    user = User.objects.create(
        username=free_username(entry["name"]),
        password=make_password(None),
        is_sample=True,
        date_joined=joined,
    )
    guild = None
    if name := entry.get("guild"):
        guild, _ = club.guilds.get_or_create(
            name=name, defaults={"emblem": emblems[name], "captain": user}
        )
    offer = entry.get("mentors", "")
    club.memberships.create(
        user=user, role=Role.MEMBER, joined_at=joined, guild=guild, mentor_offer=offer
    )
    return user


def _plan(club: Club, organiser: User) -> None:
    now = timezone.now()
    evening, fortnight = now.replace(hour=19, minute=0, second=0, microsecond=0), _fortnight()
    club.nights.create(
        title="Sample game night",
        next_at=evening + timedelta(days=2),
        arena_minutes=30,
        allows_guests=True,
        has_teams=True,
    )
    club.goals.create(
        title="Sample goal: a hoard of gems", measure="gems", target=5000, **fortnight
    )
    club.hunts.create(
        title="Sample hunt", targets={"games": 2, "combos": 10, "power_ups": 3}, **fortnight
    )
    club.tournaments.create(
        name="Sample Swiss",
        format="swiss",
        organiser=organiser,
        starts_at=evening + timedelta(days=5),
    )
    arena = club.tournaments.create(
        name="Sample open arena", format="arena", max_players=64, time_limit=60, organiser=organiser
    )
    Arena.objects.create(tournament=arena, minutes=10, allows_guests=True)


def _fortnight() -> dict[str, Any]:
    return {"starts_at": timezone.now() - WEEK, "ends_at": timezone.now() + WEEK}


def _create_event(fixture: dict[str, Any]) -> Event:
    details = {name: value for name, value in fixture.items() if name != "levels"}
    event = Event.objects.create(is_sample=True, **details, **_fortnight())
    for title, colour in fixture["levels"].items():
        seed = chance.seed_hash(title)
        terms = Terms(
            chance.deal(chance.Stream(seed, "deal")), LevelGoal("collect", 10, colour), 25
        )
        event.levels.create(title=title, stored_terms=store_terms(terms), seed=seed)
    return event


def keep_club_going(passed: timedelta) -> None:
    """Bots play the days that have passed, and what was planned stays as far ahead as it was."""
    if passed.days <= 0 or not (club := Club.objects.filter(is_sample=True).first()):
        return
    later = F("ends_at") + passed
    Event.objects.filter(is_sample=True, is_rewarded=False).update(ends_at=later)
    for challenges in (club.goals, club.hunts):
        challenges.filter(title__startswith="Sample").update(ends_at=later)
    waiting = club.tournaments.filter(name__startswith="Sample", round=0, finished_at=None)
    waiting.update(starts_at=F("starts_at") + passed)
    History(club).play_days(min(passed.days, MOST_DAYS_MADE_UP))
