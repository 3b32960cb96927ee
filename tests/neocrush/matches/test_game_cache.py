import pytest
from django.db.models import F

from neocrush.matches.game_cache import lock_games
from neocrush.matches.models import Match, Seat
from neocrush.matches.score_schemas import players_of

pytestmark = pytest.mark.both_databases


@pytest.fixture
def kept(new_battle, django_capture_on_commit_callbacks):
    game = Match.objects.get(pk=new_battle()[0].id)
    with django_capture_on_commit_callbacks(execute=True):
        return lock_games([game.pk])[game.pk]


def as_locked_after_a_change(game, **fields):
    """As another process would change it."""
    Match.objects.filter(pk=game.pk).update(version=F("version") + 1, **fields)
    return lock_games([game.pk])[game.pk]


def stored_in(game):
    return [[getattr(r, f.attname) for f in r._meta.concrete_fields] for r in (game, *game.seated)]


def test_a_game_that_has_not_changed_costs_only_its_lock(kept, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert lock_games([kept.pk]) == {kept.pk: kept}


def test_a_changed_game_is_brought_up_to_date_in_every_column(kept, friend, stranger):
    Seat.objects.filter(user=friend).update(user=stranger, seq=7, board=["R"], ending="resigned")
    assert [player["name"] for player in players_of(kept)] == ["member", "friend"]
    game = as_locked_after_a_change(kept, title="Renamed")
    assert game is kept
    assert stored_in(game) == stored_in(Match.objects.with_seats().get(pk=kept.pk))
    assert [player["name"] for player in players_of(game)] == ["member", "stranger"]


def test_a_game_with_other_seats_is_loaded_anew(kept, friend):
    Seat.objects.filter(user=friend).delete()
    assert [seat.name for seat in as_locked_after_a_change(kept).seated] == ["member"]
