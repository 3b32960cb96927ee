"""Gives a new site its games, keys and members. It runs with the site's settings."""

import gc
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.test import Client

from benchmarks.chaos.shoppers import KEYS, STOCKED
from crosshoc_site.foundation.accounts import tokens
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.operations.upgrade import upgrade


def move_in(folder: str, members: int) -> list[dict[str, Any]]:
    """Return a member of staff, who has a browser's session, and then the others."""
    # As `crosshoc` does, which makes migrating quicker.
    gc.set_threshold(50_000)
    upgrade()
    sheets = {
        "games": ["title,platforms", *(f"Game {n},PC" for n in range(1, STOCKED + 1))],
        "stock": ["title,key", *(f"Game {STOCKED},{key}" for key in KEYS)],
    }
    for name, lines in sheets.items():
        (sheet := Path(folder, f"{name}.csv")).write_text("\n".join(lines))
        with sheet.with_suffix(".txt").open("w") as report:
            call_command(f"import_{name}", str(sheet), stdout=report)
    (browser := Client()).force_login(staff := User.objects.create_superuser("staff"))
    users = [User.objects.create_user(f"person{n}", f"{n}@example.org") for n in range(members)]
    people = [{"id": user.pk, "token": tokens.issue(user)} for user in users]
    return [{"id": staff.pk, "token": "", "session": browser.session.session_key}, *people]
