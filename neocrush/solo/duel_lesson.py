"""The duel's lesson: a short scripted duel that waits for the learner. Nothing is stored."""

import tomllib
from functools import cache
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from neocrush.engine.board import swap_cells
from neocrush.engine.bout import Bout
from neocrush.engine.duel import Duel, Side
from neocrush.engine.ice import next_to_freeze
from neocrush.engine.player import Swap
from neocrush.matches.choices import DEFAULT_SECONDS
from neocrush.matches.duel_replays import event_out

SEAT_IDS = 1, 2


@cache
def lesson() -> dict[str, Any]:
    """Its events as a replay has them, and a tip for each swap of the first seat."""
    path = settings.ASSETS_DIR / "fixtures" / "neocrush" / "duel-lesson.toml"
    script = tomllib.loads(path.read_text(encoding="utf-8"))
    rival = Side(ice=tuple(sorted(next_to_freeze((), script["rival_ice"]))))
    bout = Bout(script["seed"], Duel(1000 * DEFAULT_SECONDS, (Side(), rival)))
    for each in script["swap"]:
        swap = Swap(*swap_cells(*each["cells"]), 1000 * each["second"])
        if not bout.play(0 if "tip" in each else 1, swap):
            raise ImproperlyConfigured(f"The duel's lesson cannot swap {each['cells']}.")
    bout.run_clock(bout.duel.length_ms)
    return {
        "events": [event_out(event, SEAT_IDS).as_json() for event in bout.events],
        "tips": [each["tip"] for each in script["swap"] if "tip" in each],
        "ending": script["ending"],
    }
