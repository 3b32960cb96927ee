"""From what was typed to the games that it finds, best first."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Case, IntegerField, Q, TextField, Value, When
from django.db.models.functions import Cast, Concat, StrIndex

from catalog import text
from catalog.models import Game
from catalog.models.games import GameQuerySet
from catalog.search import readings, spelling
from catalog.search.database import HasTerms
from catalog.search.names import likeness_key, words_of_query
from catalog.search.ranking import Candidate, Ranked, rank

# So many of the best-known matches are ranked by fit as well. The rest follow by fame alone.
RANKED = 150


@dataclass(frozen=True)
class Search:
    """A query, read against some games. Filters narrow what it finds, and keep its order."""

    condition: Q
    ranked: list[Ranked]
    words: list[str]

    @cached_property
    def correction(self) -> str:
        """The query as it was understood, if that took a correction."""
        hits = self.ranked[0].fit.hits if self.ranked else []
        corrected = {h.reading.start: h.reading.terms[0] for h in hits if h.reading.is_correction}
        words = [corrected.get(index, word) for index, word in enumerate(self.words)]
        return " ".join(words) if corrected else ""

    @property
    def best_ids(self) -> list[int]:
        return [each.game.id for each in self.ranked]

    @property
    def order(self) -> tuple[Any, ...]:
        if not self.ranked:
            return "-fame", "id"
        # A place in one string, since a WHEN for each game takes longer to build than to run.
        listed = Value(f",{','.join(map(str, self.best_ids))},")
        own = Concat(Value(","), Cast("id", TextField()), Value(","), output_field=TextField())
        place = Case(When(pk__in=self.best_ids, then=StrIndex(listed, own)), default=Value(2**30))
        return place, "-fame", "id"


def search(query: str, games: GameQuerySet) -> Search:
    """Typos are allowed for only when none of the games matches the query as it stands."""
    if not (words := words_of_query(query)):
        # Nothing but symbols, which a title can be too.
        return Search(Q(title__contains=query), [], [])
    for question in _ever_looser(words):
        if candidates := _candidates(query, question, games):
            break
    ranked = rank(query, question, candidates)
    is_complete = len(candidates) < RANKED
    found = Q(pk__in=[each.id for each in candidates]) if is_complete else _matching(question)
    return Search(found, ranked, question.words)


def everything_matching(query: str) -> Q:
    """For staff, who also look for drafts, and choose their own order."""
    return search(query, Game.objects.all()).condition


def _ever_looser(words: list[str]) -> Iterator[readings.Question]:
    typed = tried = readings.as_typed(words)
    yield typed
    corrections = spelling.corrections(typed.words)
    for typos in (1, 2):
        if (looser := readings.loosened(typed, corrections, typos)) != tried:
            tried = looser
            yield looser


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


def _candidates(query: str, question: readings.Question, games: GameQuerySet) -> list[Candidate]:
    is_namesake = Q(search_key=text.search_key(query)) | Q(likeness_key=likeness_key(query))
    namesakes_first = Case(When(is_namesake, then=0), default=1, output_field=IntegerField())
    found = games.filter(_matching(question)).order_by(namesakes_first, "-fame", "id")
    facts = found.values_list("id", "title", "other_names", "credits", "released_on", "fame")
    return [
        Candidate(pk, title, other_names, studios, released.year if released else None, fame)
        for pk, title, other_names, studios, released, fame in facts[:RANKED]
    ]
