"""Adds the games that a query describes, as "cozy farming" does, after those that it names.

Points are on the scale of a cosine. They were set with benchmarks/describing.py.
"""

from dataclasses import replace

from django.db.models import BigIntegerField, Q
from django.db.models.functions import Coalesce

from catalog import text
from catalog.browse.overview import Overview
from catalog.derived import FAME_A_POINT
from catalog.meaning import model_files
from catalog.models import Game
from catalog.models.querying import GameQuerySet
from catalog.search import stems
from catalog.search.finder import Search
from catalog.search.ranking import is_named
from catalog.search.wording import Worded, Words

# With so many titles to show, only games that have every word are added.
ENOUGH_TITLES = 5
# A word that so many games have is no typo.
NO_TYPO = 3
NEAREST = 100

FOR_ALL_WORDS = 0.22
FOR_A_POINT_OF_FAME = 0.018
# How close a game has to be that has too few of the words, and one that has most of them.
CLOSE, CLOSE_WITH_MOST_WORDS = 0.31, 0.2
# Beyond the first few, a game that lacks a word has to be within so many points of the best.
FIRST_FEW, FURTHEST_BEHIND = 8, 0.2


def with_described(titles: Search, query: str, games: GameQuerySet, overview: Overview) -> Search:
    if titles.unranked or not (words := Words.of(query, overview)).conditions:
        return titles
    has_model, fallback = model_files.can_run(overview.sentence_model), titles
    if titles.ranked and titles.correction:
        found = words.all_in(games)
        if titles.best_ids[0] in found.shares:
            return titles
        if found.complete < NO_TYPO and not (has_model and _is_a_common_word(query, overview)):
            return titles
        titles = Search(Q(pk__in=[]), [])
    others = games.filter(is_other := _in_other_groups(titles.best_ids))
    is_loose = len(titles.ranked) < ENOUGH_TITLES and not any(map(is_named, titles.ranked))
    # One word of several is often chance, unless the model can tell.
    worded = words.most_in(others, 1 if has_model else 2) if is_loose else words.all_in(others)
    described = list(worded.shares)
    if has_model and (described or is_loose):
        described = _best_first(query, worded, others, overview, is_loose=is_loose)
    if not described:
        return fallback
    unranked = worded.complete - list(worded.shares.values()).count(1)
    listed = Q(pk__among=[*titles.best_ids, *described])
    condition = listed | (words.every & is_other) if unranked else listed
    return replace(titles, condition=condition, described=described, unranked=unranked)


def _is_a_common_word(query: str, overview: Overview) -> bool:
    """Alone, "lawyer" is no typo of "Layer". Beside others, as in "mass affect", a word may be."""
    from catalog.meaning.encoder import encoder_of

    word, *others = text.words(query)
    return not others and encoder_of(overview.sentence_model).is_common(word)


def _in_other_groups(game_ids: list[int]) -> Q:
    """Or a game's description would push aside the edition that was asked for by name."""
    groups = Game.objects.filter(pk__in=game_ids).values_list(
        Coalesce("parent_id", "pk", output_field=BigIntegerField())
    )
    return ~Q(pk__in=groups) & ~Q(parent__in=groups) if game_ids else Q()


def _best_first(
    query: str, worded: Worded, games: GameQuerySet, overview: Overview, *, is_loose: bool
) -> list[int]:
    shares = worded.shares
    closeness = _closeness(query, worded, overview, is_loose=is_loose)
    wanted = shares.keys() | {pk for pk, close in closeness.items() if close >= CLOSE}
    # A game that is not embedded yet goes by its words.
    closeness = dict.fromkeys(wanted, CLOSE) | closeness
    points = {
        pk: closeness[pk]
        + FOR_ALL_WORDS * shares.get(pk, 0)
        + FOR_A_POINT_OF_FAME * fame / FAME_A_POINT
        for pk, fame in games.filter(pk__among=wanted).values_list("pk", "fame")
        if shares.get(pk) == 1 or closeness[pk] >= CLOSE_WITH_MOST_WORDS
    }
    lowest = max(points.values(), default=0) - FURTHEST_BEHIND
    ordered = enumerate(sorted(points, key=lambda pk: (-points[pk], pk)))
    return [pk for n, pk in ordered if n < FIRST_FEW or shares.get(pk) == 1 or points[pk] >= lowest]


def _closeness(
    query: str, worded: Worded, overview: Overview, *, is_loose: bool
) -> dict[int, float]:
    """Of the games that have the words, and for a loose search of the nearest too."""
    # These need NumPy, which a site without a model can do without.
    from catalog.meaning.encoder import encoder_of
    from catalog.meaning.nearest import nearest, vectors_of

    encoder, words = encoder_of(overview.sentence_model), stems.telling_words(query)
    known = [word for word in words if encoder.knows(word) or encoder.knows(stems.stem_of(word))]
    makes_sense = worded.complete or 2 * len(known) > len(words)
    if not (makes_sense or worded.shares):
        return {}
    vector = encoder.encode(query)
    found = nearest(vector, NEAREST, overview) if is_loose and makes_sense else {}
    rest = vectors_of(worded.shares.keys() - found.keys())
    return found | {pk: float(other @ vector) for pk, other in rest.items()}
