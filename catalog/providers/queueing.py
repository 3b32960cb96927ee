"""Which games wait for which provider, and how far each has come."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q

from catalog.models import Game, Lookup, Provider, Screenshot, Status
from catalog.models.querying import GameQuerySet
from crosshoc_site.foundation.database.batches import batches
from crosshoc_site.foundation.database.bulk import insert_rows

State = Lookup.State
# Few enough that SQLite's other writers hardly wait.
GAMES_A_BATCH = 5000
_EMPTY = {"attempts": 0, "reason": "", "candidates": "[]", "external_id": "", "url": ""}
_EMPTY |= {"record": "{}", "is_credited": False}


def with_gaps(games: GameQuerySet) -> GameQuerySet:
    """The demo's games are fictional, and so would only find namesakes."""
    has_screenshots = Exists(Screenshot.objects.filter(game=OuterRef("pk")))
    lacks = Q(cover="", cover_url="") | Q(description="") | Q(released_on=None)
    lacks |= Q(genre_keys=",") | Q(credits="") | ~Q(has_screenshots)
    return games.filter(lacks, is_sample=False)


def whole_catalog() -> GameQuerySet:
    return Game.objects.exclude(status=Status.ARCHIVED)


def enqueue(
    games: GameQuerySet,
    providers: Iterable[Provider],
    *,
    again: bool = False,
    limit: int | None = None,
) -> None:
    """The best known go first. Failures are tried again, and with `again` those not found too."""
    retried = [State.FAILED, State.NOT_FOUND] if again else [State.FAILED]
    for provider in providers:
        row = Provider.objects.filter(pk=provider.pk)
        if not provider.lookups.filter(state=State.WAITING).exists():
            row.update(games_done=0)
        settled = provider.lookups.filter(game=OuterRef("pk")).exclude(state__in=retried)
        due = with_gaps(games).filter(~Exists(settled)).order_by("-popularity", "id")
        for game_ids in batches(list(due.values_list("pk", flat=True)[:limit]), GAMES_A_BATCH):
            earlier = provider.lookups.filter(game__id__among=game_ids, state__in=retried)
            earlier.update(state=State.WAITING, attempts=0, reason="", claimed_until=None)
            rows = [(pk, provider.pk, State.WAITING.value, *_EMPTY.values()) for pk in game_ids]
            insert_rows(Lookup, ["game", "provider", "state", *_EMPTY], rows, ignore_conflicts=True)
        row.update(is_stopped=False)


def empty(provider: Provider) -> None:
    provider.lookups.filter(state=State.WAITING).delete()
    Provider.objects.filter(pk=provider.pk).update(is_stopped=False, games_done=0)


@dataclass(frozen=True)
class Progress:
    provider: Provider
    counts: Counter[str]

    @property
    def waiting(self) -> int:
        return self.counts[State.WAITING]

    @property
    def total(self) -> int:
        return self.provider.games_done + self.waiting

    @property
    def outcomes(self) -> list[tuple[str, str, int]]:
        """Each state that a game has ended in, with its label and its count."""
        ends = [state for state in State if state != State.WAITING and self.counts[state]]
        return [(state.value, state.label.lower(), self.counts[state]) for state in ends]


def progress() -> list[Progress]:
    found = {provider.pk: Progress(provider, Counter()) for provider in Provider.objects.all()}
    for name, state, count in Lookup.objects.values_list("provider", "state").annotate(Count("id")):
        found[name].counts[state] = count
    return [each for each in found.values() if each.provider.is_on or each.counts]
