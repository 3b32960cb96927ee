"""A player's totals that achievements set targets for, such as games won or puzzles solved."""

from collections import Counter

from django.db.models import Count, Q

from crosshoc_site.foundation.accounts.models import User
from neocrush.clubs.models import Membership
from neocrush.matches.choices import Mode
from neocrush.ranked.services.stats import stats_of
from neocrush.ranked.skill import STARTING_RATING
from neocrush.rewards.tallies import counted_seats, tally
from neocrush.solo.services import daily
from neocrush.solo.services.progress import courses_of

# These measures can fall again.
FLEETING = {"rating_gain", "daily_streak"}


def figures_of(user: User) -> dict[str, int]:
    stats, courses = stats_of(user), courses_of(user)
    return {
        **tally(counted_seats().filter(user=user)),
        **_club_play(user),
        **_trophies(user),
        "win_streak": stats.best_win_streak,
        "rating_gain": 0 if stats.provisional else max(stats.rating - STARTING_RATING, 0),
        "daily_streak": daily.streak_of(user, daily.today()),
        "lessons": courses[Mode.LESSON].done,
        "puzzles": courses[Mode.PUZZLE].done,
        "bosses": courses[Mode.BOSS].done,
    }


def _club_play(user: User) -> dict[str, int]:
    if not (first := Membership.objects.active().filter(user=user).order_by("joined_at").first()):
        return {"club_games": 0, "guild_games": 0, "guild_wins": 0}
    for_guild = Q(game__guild_match__isnull=False)
    return (
        counted_seats()
        .filter(user=user)
        .aggregate(
            club_games=Count("pk", filter=Q(ends_at__gte=first.joined_at)),
            guild_games=Count("pk", filter=for_guild),
            guild_wins=Count("pk", filter=for_guild & ~Q(beat="")),
        )
    )


def _trophies(user: User) -> dict[str, int]:
    """A trophy's key begins with what it was given for."""
    held = [
        (key.partition(".")[0], place) for key, place in user.trophies.values_list("key", "place")
    ]
    kinds = Counter(kind for kind, _ in held)
    counts = {
        f"{kind}_trophies": kinds[kind] for kind in ("hunt", "goal", "week", "event", "tournament")
    }
    return counts | {"titles": held.count(("tournament", 1))}
