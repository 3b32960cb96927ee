"""Neo Crush's own navigation: a row of groups, and a row of the current group's pages."""

from dataclasses import dataclass

from django.urls import reverse

from crosshoc_site.foundation.accounts.models import User
from neocrush.clubs.access import clubs_of


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    is_current: bool


# The first page of each group is where its tab leads.
GROUPS = {
    "Play": {
        "home": "All modes",
        "daily": "Daily",
        "puzzle": "Puzzles",
        "boss": "Bosses",
        "levels": "Levels",
        "lesson": "Learn",
        "guide": "Guide",
    },
    "Compete": {
        "lobby": "Lobby",
        "tournaments": "Tournaments",
        "leaderboards": "Leaderboards",
        "season": "Season",
        "events": "Events",
    },
    "Clubs": {"clubs": "All clubs"},
    "You": {"player": "Your statistics", "achievements": "Achievements", "settings": "Settings"},
}


def navigation(path: str, player: User | None) -> dict[str, list[Link]]:
    """The current page is the one with the longest address that the path begins with."""
    groups = {
        group: {label: url for name, label in pages.items() if (url := _address(name, player))}
        for group, pages in GROUPS.items()
    }
    for membership in clubs_of(player) if player else ():
        groups["Clubs"].setdefault(membership.club.name, membership.club.get_absolute_url())
    above = [(url, group) for group, pages in groups.items() for url in pages.values()]
    here, group = max(each for each in above if f"{path}/".startswith(f"{each[0]}/"))
    return {
        "groups": [
            Link(name, next(iter(each.values())), name == group) for name, each in groups.items()
        ],
        "pages": [
            Link(label, url, url == here and (url == path or label != GROUPS["Play"]["home"]))
            for label, url in groups[group].items()
        ],
    }


def _address(name: str, player: User | None) -> str:
    if name != "player":
        return reverse(f"neocrush:{name}")
    return reverse("neocrush:player", args=[player.pk]) if player else ""
