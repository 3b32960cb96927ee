"""A released migration may move, and so may what it imports, but it never says anything else."""

import json

from tests.promises import fingerprints
from tests.promises.release import FOLDER

SOURCE = """
import catalog.models.fields
def fill(apps: Apps) -> None:
    '''Why.'''
    return catalog.models.fields.SortKeyField(max_length=10)
"""


def test_no_released_migration_has_changed():
    released = json.loads((FOLDER / "migrations.json").read_text())
    today = set(fingerprints.of_migrations().values())
    changed = [name for name, fingerprint in released.items() if fingerprint not in today]
    assert not changed, "Sites have run these already. Put them back, and add a new migration."


def test_a_fingerprint_follows_the_code_and_not_where_it_comes_from():
    moved = "from shop import SortKeyField\ndef fill(apps): return SortKeyField(max_length=10)"
    assert fingerprints.of_source(moved) == fingerprints.of_source(SOURCE)
    for edited in (SOURCE.replace("10", "11"), SOURCE.replace("SortKey", "Text")):
        assert fingerprints.of_source(edited) != fingerprints.of_source(SOURCE)
