from io import StringIO

import pytest
from django.core.management import call_command

from catalog.importing.importer import Options, import_games


@pytest.fixture
def load(db, clock):
    def load(text, source="list", **options):
        data = text if isinstance(text, bytes) else text.encode()
        return import_games(data, Options(source, **options))

    return load


@pytest.fixture
def run(db, clock, tmp_path):
    """Import a file with the command, and return what it prints."""

    def run(text, *flags, name="games.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        call_command("import_games", tmp_path / name, *flags, stdout=(output := StringIO()))
        return output.getvalue()

    return run
