"""The list of achievements, read from `fixtures/neocrush/achievements.toml`.

An achievement's key is stored in each `Unlock` and gives its id in the API, so it must not change.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from uuid import NAMESPACE_URL, UUID, uuid5

from django.conf import settings


@dataclass(frozen=True)
class Achievement:
    key: str
    group: str
    name: str
    description: str
    measure: str
    target: int

    @property
    def id(self) -> UUID:
        return uuid5(NAMESPACE_URL, f"crosshoc:achievement:{self.key}")

    @property
    def badge(self) -> str:
        return f"img/badges/{self.key}.webp"


@cache
def achievements() -> dict[str, Achievement]:
    path = settings.ASSETS_DIR / "fixtures" / "neocrush" / "achievements.toml"
    groups = tomllib.loads(path.read_text(encoding="utf-8"))
    return {
        key: Achievement(key, group, **entry)
        for group, entries in groups.items()
        for key, entry in entries.items()
    }
