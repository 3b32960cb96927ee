import pytest

from catalog.importing.importer import Options, import_games


@pytest.fixture
def load(db, clock):
    def load(text, source="list", **options):
        data = text if isinstance(text, bytes) else text.encode()
        return import_games(data, Options(source, **options))

    return load
