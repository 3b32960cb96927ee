from pathlib import Path

from tests.promises.breaks import unannounced

# No upgrade step takes a test of stored data out of the run.
OF_PROGRAMS = [
    Path(__file__).with_name(f"test_{x}.py") for x in ("commands", "settings", "sockets")
]


def pytest_collection_modifyitems(config, items):
    """Leave out the test of a promise whose end CHANGELOG.md announces."""
    ended = [item for item in items if item.path in OF_PROGRAMS and not unannounced([item.name])]
    config.hook.pytest_deselected(items=ended)
    items[:] = [item for item in items if item not in ended]
