"""The artwork that stands in for a missing cover: 13 scenes in 6 palettes each."""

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


def pictures_of(scenes: list[str]) -> list[str]:
    return [f"{scene}-{palette}" for scene in scenes for palette in PALETTES]


SCENE_CHOICES = [(picture, picture) for picture in pictures_of(list(LETTERING))]


def picture_for(genre_slugs: list[str], number: int) -> str:
    """Any of the game's genres will do: half of all games have Action as their first."""
    fitting = [scene for slug in genre_slugs for scene in GENRE_SCENES.get(slug, [])]
    scenes = fitting or list(LETTERING)
    scene, palette = divmod(number % (len(scenes) * len(PALETTES)), len(PALETTES))
    return f"{scenes[scene]}-{PALETTES[palette]}"


def scene_of(picture: str) -> str:
    return picture.rpartition("-")[0]
