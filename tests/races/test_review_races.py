from functools import partial

import pytest

from catalog.merging import merge_games
from catalog.models import Game
from crosshoc_site.foundation.web.refusals import Refusal
from reviews import services
from reviews.models import Review
from tests.factories import make_game, make_user
from tests.races.test_races import together

pytestmark = pytest.mark.both_databases


def test_the_average_survives_simultaneous_writes_edits_and_deletes():
    game, users = make_game(), [make_user(f"r{n}") for n in range(12)]
    for _ in range(3):
        Review.objects.all().delete()
        earlier = [services.write_review(user, game.pk, 1, "")[0] for user in users[:8]]
        together(
            *(partial(services.delete_review, review) for review in earlier[:4]),
            *(partial(services.write_review, user, game.pk, 9, "") for user in users[4:]),
        )
        assert Game.objects.values_list("review_count", "review_sum").get() == (8, 72)


def test_one_member_in_many_tabs_makes_one_review(member):
    game = make_game()
    answers = together(
        *(partial(services.write_review, member, game.pk, n, "") for n in range(1, 7))
    )
    assert sum(is_new for _, is_new in answers) == 1
    assert Game.objects.get().review_sum == Review.objects.get().rating


def test_simultaneous_votes_all_count(member):
    review, _ = services.write_review(member, make_game().pk, 5, "")
    voters = [make_user(f"v{n}") for n in range(6)] * 2
    together(*(partial(services.set_vote, voter, review.pk, is_helpful=True) for voter in voters))
    assert Review.objects.get().helpful_count == 6


def test_a_review_written_during_a_merge_is_kept_or_refused():
    kept, other = make_game("Kept"), make_game("Other")
    writes = [partial(services.write_review, make_user(f"r{n}"), other.pk, 5, "") for n in range(6)]
    _, *answers = together(partial(merge_games, kept.pk, other.pk), *writes)
    accepted = sum(not isinstance(answer, Refusal) for answer in answers)
    assert Game.objects.get().review_count == Review.objects.count() == accepted
