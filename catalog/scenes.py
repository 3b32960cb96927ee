"""The artwork that stands in for a missing cover: 13 scenes in 6 palettes each.

A scene has a subject, such as a football, so it goes only to a game whose title speaks of that.
Any other gets a plain picture: the left part of a scene, which is only landscape.
"""

import re
from functools import lru_cache

from catalog.text import words

PALETTES = range(1, 7)

# Each scene's lettering, which is a class in static/css/cover.css.
LETTERING = {
    "aurora": "epic",
    "citadel": "epic",
    "deep-sea": "calm",
    "dunes": "calm",
    "forest": "epic",
    "island": "playful",
    "isles": "playful",
    "lighthouse": "breezy",
    "planet": "swift",
    "road": "breezy",
    "skyline": "bold",
    "stadium": "swift",
    "towers": "calm",
}

GENRE_SCENES = {
    "action": ["skyline"],
    "adventure": ["forest", "dunes"],
    "arcade": ["isles"],
    "casual": ["lighthouse"],
    "indie": ["deep-sea"],
    "platformer": ["isles"],
    "puzzle": ["towers"],
    "racing": ["road"],
    "rpg": ["citadel", "aurora"],
    "shooter": ["planet"],
    "simulation": ["lighthouse"],
    "sports": ["stadium"],
    "strategy": ["island"],
}

# For each scene, the genres in which it can be right, and the words of a title that make it so.
SUBJECTS = {
    "stadium": ("sports", "soccer|fifa|pes|football manager|winning eleven"),
    "road": ("racing", "cars?|rally|drift|turismo|nascar|need for speed|forza|burnout|outrun"),
    "planet": ("shooter strategy simulation", "space|galaxy|galactic|starships?|star trek"),
    "citadel": ("rpg adventure", "castles?|citadel|swords?|knights?|dragons?|dungeons?"),
    "island": ("strategy", "kingdoms?|castles?|settlers"),
    "deep-sea": ("adventure indie simulation casual", "whales?|underwater|deep sea|subnautica"),
    "lighthouse": ("adventure indie simulation casual", "lighthouse|sail(ing)?|fishing"),
}
_PATTERNS = {scene: re.compile(rf"\b({said})\b") for scene, (_, said) in SUBJECTS.items()}
PLAIN = "plain-"
LANDSCAPES = ["aurora", "citadel", "dunes", "forest", "isles", "lighthouse"]
GENRE_LANDSCAPES = {
    "action": ["citadel", "dunes"],
    "adventure": ["forest", "dunes"],
    "arcade": ["isles"],
    "casual": ["lighthouse", "isles"],
    "platformer": ["isles"],
    "racing": ["dunes", "lighthouse"],
    "rpg": ["citadel", "aurora", "forest"],
    "shooter": ["citadel", "dunes"],
    "sports": ["isles", "lighthouse"],
}


def pictures_of(scenes: list[str]) -> list[str]:
    return [f"{scene}-{palette}" for scene in scenes for palette in PALETTES]


SCENE_CHOICES = [(picture, picture) for picture in pictures_of(list(LETTERING))]


def picture_for_genre(slug: str, number: int) -> str:
    return _one_of(GENRE_SCENES.get(slug) or [PLAIN + each for each in LANDSCAPES], number)


def picture_for(title: str, genre_slugs: list[str], number: int) -> str:
    subjects = (s for s in _spoken_of(title) if set(SUBJECTS[s][0].split()) & set(genre_slugs))
    if scene := next(subjects, None):
        return _one_of([scene], number)
    if genre_slugs == ["puzzle"]:
        # These are abstract.
        return _one_of(["towers"], number)
    fitting = [scene for slug in genre_slugs for scene in GENRE_LANDSCAPES.get(slug, [])]
    return _one_of([PLAIN + scene for scene in fitting or LANDSCAPES], number)


@lru_cache(5000)
def _spoken_of(title: str) -> list[str]:
    plain = " ".join(words(title))
    return [scene for scene, pattern in _PATTERNS.items() if pattern.search(plain)]


def _one_of(scenes: list[str], number: int) -> str:
    scene, palette = divmod(number % (len(scenes) * len(PALETTES)), len(PALETTES))
    return f"{scenes[scene]}-{PALETTES[palette]}"


def lettering_for(picture: str, genre_slugs: list[str]) -> str:
    """On a plain picture, it is the lettering that tells of the genre."""
    scenes = [GENRE_SCENES[slug][0] for slug in genre_slugs if slug in GENRE_SCENES]
    return LETTERING[scenes[0] if scenes and picture.startswith(PLAIN) else scene_of(picture)]


def scene_of(picture: str) -> str:
    return picture.removeprefix(PLAIN).rpartition("-")[0]
