"""Recommendations that are learned from what members have, and from a shop's earlier records."""

from io import StringIO
from random import Random

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django_tasks_db.models import DBTaskResult
from pytest_django.asserts import assertContains, assertNotContains

from catalog import services
from catalog.merging import merge_games
from catalog.models import PastLibrary
from catalog.recommending import ease
from catalog.recommending.training import train
from crosshoc_site.for_you.jobs import TRAIN_EVERY, retrain, retrain_if_due
from crosshoc_site.foundation.accounts.models import User
from reviews.services import write_review
from tests.factories import Api, buy, make_game, make_user

pytestmark = pytest.mark.usefixtures("db", "clock")


@pytest.fixture
def games():
    """They have nothing in common, so only behaviour can link them."""
    genres = {"Moss": "RPG", "Kiln": "Puzzle", "Tide": "Racing", "Fern": "Sports"}
    for genre in genres.values():
        make_game(f"Other {genre}", [genre], imported_popularity=9)
    return [make_game(title, [genre]) for title, genre in genres.items()]


def reasons(*liked, api=None, limit=10):
    likes = "".join(f"&like={game.pk}" for game in liked)
    found = (api or Api()).get(f"/recommendations?limit={limit}{likes}")["games"]
    return {each["title"]: each["reason"] for each in found}


def import_history(tmp_path, text, *flags, encoding="utf-8"):
    (file := tmp_path / "history.csv").write_text(text, encoding=encoding)
    call_command("import_history", file, *flags, stdout=(said := StringIO()))
    return said.getvalue()


def test_the_weights_are_each_games_ridge_regression_on_the_others():
    dice = Random(1)
    libraries = [dice.sample(range(6), dice.randint(1, 4)) for _ in range(300)]
    root = np.array([[len(each) ** (ease.SIZE_DAMPING / 2)] for each in libraries])
    held = np.array([[game in each for game in range(6)] for each in libraries]) * root
    others = held[:, 1:]
    wanted = np.linalg.solve(others.T @ others + ease.RIDGE * np.eye(5), others.T @ held[:, 0])
    rows = sorted(ease.learn(libraries))[1:]
    assert [row.weights[row.other_ids.index(0)] for row in rows] == pytest.approx(wanted, abs=1e-4)


@pytest.mark.both_databases
def test_leases_wishes_and_good_ratings_are_learned_from(games):
    moss, kiln, tide, _ = games
    one, two, three = map(make_user, "abc")
    for user in (one, two, three):
        services.set_wish(user, moss.pk, wished=True)
        services.set_wish(user, tide.pk, wished=True)
    buy(one, kiln)
    services.set_wish(two, kiln.pk, wished=True)
    write_review(three, kiln.pk, 8, "")
    write_review(three, tide.pk, 2, "")
    retrain.call()
    found = reasons(moss)
    assert (found["Kiln"], found["Tide"]) == ("Because you like Moss", "Popular here")
    assert found["Other RPG"] == "Because you like Moss"
    assert "Moss" not in found


def test_what_two_members_share_shows_nowhere(games):
    moss, kiln, tide, fern = games
    popular = [[moss.pk], [kiln.pk], [tide.pk]] * 3
    train([*popular, [moss.pk, fern.pk], [kiln.pk, fern.pk], [tide.pk, fern.pk]])
    before = list(reasons(moss).items())
    train([*popular[3:], *[[moss.pk, tide.pk]] * 2, *[[kiln.pk]] * 2, *[[fern.pk]] * 3])
    assert list(reasons(moss).items()) == before


def test_a_new_member_gets_the_popular_games(games, api):
    train([[games[2].pk]] * 4 + [[games[1].pk]] * 3)
    assert list(reasons(api=api, limit=3)) == ["Tide", "Kiln", "Other RPG"]


def test_best_sellers_do_not_lead_the_list_of_a_member_who_likes_something_else(games):
    moss, kiln, tide, _ = games
    train([[kiln.pk, tide.pk]] * 3)
    assert list(reasons(moss, limit=3)) == ["Other RPG", "Kiln", "Tide"]


def test_the_list_is_filled_although_many_of_the_best_are_hidden(games):
    hidden = [make_game(f"Gone {n}", status="archived").pk for n in range(8)]
    train([[games[0].pk, *hidden]] * 3)
    assert len(reasons(games[0], limit=2)) == 2


def test_a_liked_game_that_is_hidden_is_never_named(games):
    hidden = make_game("Secret", ["RPG"], status="draft"), make_game("X", ["RPG"], is_adult=True)
    train([[games[0].pk, *(game.pk for game in hidden)]] * 3)
    assert set(reasons(*hidden).values()) == {"Popular here"}
    assert not {"Secret", "X"} & reasons(games[0]).keys()


@pytest.mark.parametrize(
    ("query", "status"),
    [("", 401), ("like=x", 422), ("like=1&limit=51", 422), ("like=1&" * 201, 422)],
    ids=["no likes", "no id", "limit", "201 likes"],
)
def test_a_bad_request_is_refused(query, status):
    assert Api().get(f"/recommendations?{query}", status)["message"]


def test_not_interested_hides_a_game_until_it_is_taken_back(games, member, member_client, api):
    moss, kiln, *_ = games
    for _ in range(2):
        member_client.post(f"/for-you/{moss.pk}", {"interested": 0})
    page = member_client.get("/for-you")
    assertNotContains(page, "Not interested: Moss")
    assertContains(page, f"Recommend {moss} again")
    merge_games(kiln.pk, moss.pk)
    assert "Kiln" not in reasons(api=api)
    api.send("DELETE", f"/games/{kiln.pk}/not-interested", 204)
    assert "Kiln" in reasons(api=api)


def test_training_is_queued_once_every_few_hours_if_there_is_input(games, member, clock):
    retrain_if_due()
    services.set_wish(member, games[0].pk, wished=True)
    counts = [DBTaskResult.objects.count()]
    for wait in (0, 60, TRAIN_EVERY):
        clock.shift(wait)
        retrain_if_due()
        counts.append(DBTaskResult.objects.count())
    assert counts == [0, 1, 1, 2]


HISTORY = "Name;Customer;Title\n" + "".join(f"A;{n};moss\nA;{n}; KILN\n" for n in ("ä", "b", "c"))


@pytest.mark.both_databases
def test_a_history_is_learned_from_without_names_and_survives_a_merge(games, tmp_path):
    moss, kiln, tide, _ = games
    said = import_history(tmp_path, HISTORY + "A;b;Lost\nA;c;Lost\nA;;Moss\n", encoding="utf-16")
    assert "Line 8: no game is called 'Lost'" in said
    assert "Rows: 9. Skipped: 3. Members: 3." in said
    assert "replaces the earlier history, of 3" in import_history(tmp_path, HISTORY)
    assert [each.game_ids for each in PastLibrary.objects.all()] == [[moss.pk, kiln.pk]] * 3
    assert not User.objects.exists()
    assert reasons(moss)["Kiln"] == "Because you like Moss"
    merge_games(tide.pk, kiln.pk)
    retrain.call()
    assert reasons(kiln)["Moss"] == "Because you like Tide"


@pytest.mark.parametrize(
    ("text", "message"),
    [("title,key\nMoss,1\n", "needs a header"), ("member,title\n1,Lost\n", "No row names a game")],
)
def test_a_useless_file_leaves_the_history_as_it_is(games, tmp_path, text, message):
    import_history(tmp_path, HISTORY)
    with pytest.raises(CommandError, match=message):
        import_history(tmp_path, text)
    import_history(tmp_path, "member,title\n1,Moss\n", "--dry-run")
    assert PastLibrary.objects.count() == 3
