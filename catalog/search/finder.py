"""The entry point of search: `search("gtav", games)` finds the matches and ranks them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import Case, Q, TextField, Value, When
from django.db.models.functions import Cast, Concat, StrIndex

from catalog.models import Game, Platform
from catalog.models.querying import GameQuerySet
from catalog.search import readings, spelling
from catalog.search.candidates import candidates_in
from catalog.search.database import HasTerms
from catalog.search.fitting import WORD_MISSING
from catalog.search.names import is_digits, words_of_query
from catalog.search.ranking import Ranked, rank


@dataclass(frozen=True)
class Search:
    """A search's result: a condition for all its matches, and the best of them in order."""

    condition: Q
    ranked: list[Ranked]
    # The query as it was understood, if that took a correction.
    correction: str = ""
    # How many more there are than were ranked.
    unranked: int = 0
    # Games that match by what they are about. They follow those that match by name.
    described: list[int] = field(default_factory=list)

    @property
    def total(self) -> int:
        return len(self.ranked) + len(self.described) + self.unranked

    @property
    def best_ids(self) -> list[int]:
        return [each.game.id for each in self.ranked] + self.described

    @property
    def order(self) -> tuple[Any, ...]:
        if not self.total:
            return "-fame", "id"
        # A place in one string, since a WHEN for each game takes longer to build than to run.
        listed = Value(f",{','.join(map(str, self.best_ids))},")
        own = Concat(Value(","), Cast("id", TextField()), Value(","), output_field=TextField())
        place = Case(When(pk__in=self.best_ids, then=StrIndex(listed, own)), default=Value(2**30))
        return place, "-fame", "id"


def search(query: str, games: GameQuerySet) -> Search:
    """Try the query as typed, and then ever more loosely, until some game matches."""
    if not (words := words_of_query(query)):
        # Nothing but symbols, which a title can be too.
        return Search(Q(title__contains=query), [])
    for found in _ever_looser(query, readings.as_typed(words), games):
        if found.ranked:
            break
    return found


def everything_matching(query: str) -> Q:
    """For staff, who also look for drafts, and choose their own order."""
    return search(query, Game.objects.all()).condition


def _ever_looser(query: str, typed: readings.Question, games: GameQuerySet) -> Iterator[Search]:
    yield _answer(query, typed, games)
    yield from _on_a_platform(typed.words, games)
    without_typos = readings.loosened(typed, {}, 0)
    if without_typos != typed:
        yield _answer(query, without_typos, games)
    if len(typed.words) > 1 and is_digits(typed.words[-1]):
        # Players number games whose titles have no number.
        shorter = " ".join(typed.words[:-1])
        yield replace(
            _answer(shorter, readings.as_typed(typed.words[:-1]), games), correction=shorter
        )
    corrections = spelling.corrections(typed.words)
    loosest = readings.blended(readings.loosened(typed, corrections, 2))
    # One question spares a description the three below. With EXISTS, no index might be used.
    if not games.filter(_matching(loosest)).count():
        yield Search(Q(pk__in=[]), [])
        return
    for typos in (1, 2) if corrections else ():
        yield _answer(query, readings.loosened(typed, corrections, typos), games)
    blend = _answer(query, readings.blended(typed), games)
    # The database found the two starts anywhere, and only neighbours make a blend.
    whole = [each for each in blend.ranked if each.fit.cost < WORD_MISSING]
    yield Search(Q(pk__in=[each.game.id for each in whole]), whole)


def _on_a_platform(words: list[str], games: GameQuerySet) -> Iterator[Search]:
    """For a query that ends in a platform's name, as "zelda switch" does."""
    endings = {"".join(words[start:]): words[:start] for start in range(1, len(words))}
    for slug, pk, merged_into in (
        Platform.objects.values_list("slug", "pk", "merged_into") if endings else []
    ):
        if rest := endings.get(slug.replace("-", "")):
            on_it = Q(platform_keys__has_any_id=[merged_into or pk])
            narrowed = games.filter(on_it)
            found = _answer(" ".join(rest), readings.as_typed(rest), narrowed)
            yield replace(found, condition=found.condition & on_it)


def _answer(query: str, question: readings.Question, games: GameQuerySet) -> Search:
    candidates, total = candidates_in(games, query, question.clauses)
    ranked = rank(query, question, candidates)
    is_complete = total == len(ranked)
    condition = Q(pk__in=[each.game.id for each in ranked]) if is_complete else _matching(question)
    hits = ranked[0].fit.hits if ranked else []
    corrected = {
        hit.reading.start: hit.reading.terms[0] for hit in hits if hit.reading.is_correction
    }
    words = [corrected.get(index, word) for index, word in enumerate(question.words)]
    return Search(condition, ranked, " ".join(words) if corrected else "", total - len(ranked))


def shorter_query(query: str, games: GameQuerySet) -> str:
    """For a query that finds nothing, the same without a word, if that finds something."""
    words = query.split()[: readings.MAX_WORDS]
    for index in reversed(range(len(words))):
        shorter = " ".join(words[:index] + words[index + 1 :])
        left = words_of_query(shorter)
        says_something = set(left) - readings.SMALL_WORDS
        if says_something and games.filter(_matching(readings.as_typed(left))).exists():
            return shorter
    return ""


def _matching(question: readings.Question) -> Q:
    return Q(HasTerms(question.clauses))
