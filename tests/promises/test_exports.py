"""What the released `export_games` wrote gives the same games on another site."""

import json

import pytest
from django.core.management import call_command

from tests.promises.answers import differences
from tests.promises.release import FOLDER


@pytest.mark.parametrize("kind", ["csv", "xlsx", "json", "jsonl"])
def test_a_released_export_is_read_to_the_letter(db, tmp_path, kind):
    call_command("import_games", FOLDER / f"games.{kind}")
    call_command("export_games", tmp_path / "games.json")
    was, now = (json.loads((each / "games.json").read_text()) for each in (FOLDER, tmp_path))
    assert list(differences(was, now)) == []
