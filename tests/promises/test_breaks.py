import pytest

from tests.promises.answers import differences
from tests.promises.breaks import unannounced
from tests.promises.rows import losses

BREAKS = ["GET /api/deck 200.leases[].orderId is gone", "GET /api/deck/credit is gone"]
MARKER = "<!-- breaks: GET /api/deck *[].orderId * -->"


def test_an_upgrade_step_excuses_only_the_break_that_it_names():
    changelog = f"### Upgrade steps\n\n- Read `order`\n  instead. {MARKER}\n"
    assert unannounced(BREAKS, changelog) == BREAKS[1:]


@pytest.mark.parametrize(
    "changelog",
    [f"### Upgrade steps\n\n- {MARKER}\n", f"### Upgrade steps\n\n### New\n\n- Orders. {MARKER}\n"],
    ids=["no words", "another heading"],
)
def test_a_name_without_an_upgrade_step_excuses_nothing(changelog):
    assert unannounced(BREAKS, changelog) == BREAKS


def test_an_answer_may_gain_fields_and_achievements():
    old = {"achievements": [{"id": "first", "progress": 3}]}
    new = {"achievements": [{"id": "new"}, {"id": "first", "progress": 3, "icon": ""}], "more": 1}
    assert list(differences(old, new)) == []


@pytest.mark.parametrize("new", [{}, {"a": []}, {"a": [1, 1]}, {"a": [2]}, {"a": [True]}, None])
def test_an_answer_may_change_in_no_other_way(new):
    assert len(list(differences({"a": [1]}, new))) == 1


@pytest.mark.parametrize("rows", [[], [{"id": 2, "a": None}], [{"id": 1}], [{"id": 1, "a": ""}]])
def test_a_table_may_gain_rows_and_columns_and_lose_nothing(rows):
    released = {"deck_seat": [{"id": 1, "a": None}]}
    assert not list(losses(released, {"deck_leaseseat": [{"id": 1, "a": None, "b": 1}, {"id": 2}]}))
    assert len(list(losses(released, {"deck_leaseseat": rows}))) == 1
