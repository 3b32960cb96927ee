"""Seeded. An input that once failed is kept as an `example`."""

import json
from collections import Counter
from io import BytesIO

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from catalog.importing.importer import Options, import_games
from catalog.importing.report import Refused
from catalog.models import Game
from crosshoc_site.foundation.accounts import tokens
from crosshoc_site.foundation.files.spreadsheets import write_xlsx
from tests.guards.conftest import undone
from tests.guards.values import json_values, mutated
from tests.neocrush.solo.test_levels import LEVEL, ROWS

fuzzing = settings(max_examples=150, suppress_health_check=list(HealthCheck))

ROWS_OF_GAMES = [
    ["Title", "Release date", "Genres", "Platform", "Score", "Price", "Owners", "Cover", "id"],
    ["Moss", "2020-02-29", "RPG; Indie", "PC", "8.5", "12", "1000", "https://a.example/b", "7"],
]


def workbook():
    write_xlsx(file := BytesIO(), ROWS_OF_GAMES, "Games")
    return file.getvalue()


CSV = "\n".join(map(",".join, ROWS_OF_GAMES)).encode()
GAME = dict(zip(*ROWS_OF_GAMES, strict=True))
FILES = st.one_of(
    *map(mutated, [CSV, CSV.decode().encode("utf-16"), json.dumps([GAME]).encode(), workbook()]),
    st.dictionaries(st.sampled_from(list(GAME)), json_values).map(
        lambda changes: json.dumps([GAME | changes]).encode()
    ),
)


@pytest.mark.both_databases
def test_any_file_is_imported_as_reported_or_refused_with_nothing_changed(db, soak):
    outcomes = Counter()

    @settings(fuzzing, max_examples=soak(400, 150))
    @given(FILES)
    def check(data):
        with undone():
            try:
                report = import_games(data, Options("fuzz"))
            except Refused:
                assert not Game.objects.exists()
                outcomes["refused"] += 1
                return
            titles = list(Game.objects.values_list("title", flat=True))
            assert len(titles) == report.added <= report.rows - report.skipped
            assert len(report.problems) >= report.skipped
            assert all(title.strip() for title in titles)
            again = import_games(data, Options("fuzz"))
            assert (again.added, again.updated, again.unchanged) == (0, 0, report.added)
            outcomes["imported"] += bool(titles)

    check()
    assert min(outcomes["imported"], outcomes["refused"]) >= 20, outcomes


GEMS = st.sampled_from(["R", "G", "B", "Rb", "Gt", "Bh", "Yv", "*", "", "r", "\0"])
BOARDS = st.builds(
    lambda row, gem: [f"{gem}{text[1:]}" if n == row else text for n, text in enumerate(ROWS)],
    st.integers(0, 7),
    GEMS,
)
KINDS = st.sampled_from(["score", "collect", "fire", "forge", "chain", "boss"])
GOALS = st.fixed_dictionaries(
    {"kind": KINDS, "target": st.integers()}, optional={"of": GEMS | json_values}
)
LEVEL_FIELDS = {"board": BOARDS, "goal": GOALS, "title": st.text()}
LEVEL_FIELDS |= {"moveLimit": st.integers(), "timeLimit": st.integers()}


@fuzzing
@given(st.fixed_dictionaries({}, optional={k: v | json_values for k, v in LEVEL_FIELDS.items()}))
@example({})
@example({"goal": {"kind": "score", "target": 0}})
def test_any_level_is_playable_or_refused(api, changes):
    with undone():
        saved = api.client.post("/api/neo-crush/levels", LEVEL | changes, "application/json")
        assert saved.status_code in ((201, 422) if changes else [201]), changes
        if saved.status_code == 201:
            wish = {"gameType": "quick_play", "mode": "level", "challenge": saved.json()["id"]}
            assert api.post("/neo-crush/games", wish, 201)["you"]["board"]


@pytest.fixture
def schema(world):
    # These would close the connection that holds this test's transaction.
    signals = [request_started, request_finished]
    for signal in signals:
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/openapi.json", get_wsgi_application())
    for signal in signals:
        signal.connect(close_old_connections)


@pytest.mark.both_databases
@pytest.mark.slow
def test_schemathesis_finds_no_server_error(schema, world, soak, share):
    token = {"Authorization": f"Bearer {tokens.issue(world.member)}"}
    rows = {"level_id": world.draft_id, "tournament_id": world.cup_id, "room": "lobby"}
    rows |= {"review_id": world.friends_review.pk, "user_id": world.friend.pk}
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 60

    def try_operation(operation):
        game = world.solo.id if "neo-crush" in operation.path else world.game.pk
        modes = [
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        ]

        @settings(fuzzing, max_examples=soak(20, 6))
        @given(st.one_of(modes), st.booleans())
        def check(case, on_real_rows):
            # Made-up ids would seldom get past "not found".
            for name, value in (rows | {"game_id": game}).items() if on_real_rows else ():
                if name in case.path_parameters:
                    case.path_parameters[name] = value
            with undone():
                assert case.call(headers=token).status_code < 500, case

        check()

    for operation in share(operations):
        try_operation(operation)
