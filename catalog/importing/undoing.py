"""Undoes an import, except for games that members, staff or a later import have used since."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from catalog import curating, services
from catalog.editions import grouping
from catalog.importing.changes import edited_as
from catalog.importing.stored import LABEL_FIELDS
from catalog.importing.storing import add_screenshots
from catalog.labels import links_of
from catalog.models import Game, ImportedChange, ImportedRow, ImportJob, Status, Wish
from catalog.models.querying import GameQuerySet
from catalog.usual_platforms import names_for
from crosshoc_site.foundation.database.batches import batches
from crosshoc_site.foundation.database.bulk import update_objects

# Few enough that SQLite's other writers hardly wait.
GAMES_A_BATCH = 400
GAMES_NAMED = 20

IN_USE = "Members have leased, reviewed or picked it"
EDITED = "Staff have edited it"
LISTED_AGAIN = "A later import has it too"
CHANGED_AGAIN = "Changed again since"


@dataclass
class Outcome:
    removed: int = 0
    restored: int = 0
    kept: int = 0
    # The first few of each: a title and, for those that are kept, why.
    some_removed: list[str] = field(default_factory=list)
    some_restored: list[str] = field(default_factory=list)
    some_kept: list[tuple[str, str]] = field(default_factory=list)

    def add(self, step: "Step") -> None:
        title = str(step.game)
        if step.obstacle:
            self.kept += 1
            self.some_kept += [(title, step.obstacle)][: GAMES_NAMED - len(self.some_kept)]
        if step.removes:
            self.removed += 1
            self.some_removed += [title][: GAMES_NAMED - len(self.some_removed)]
        elif step.values or step.lists:
            self.restored += 1
            self.some_restored += [title][: GAMES_NAMED - len(self.some_restored)]


@dataclass
class Step:
    """What undoing does to one game."""

    change: ImportedChange
    game: Game
    later: list[ImportedChange]
    obstacle: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    lists: list[str] = field(default_factory=list)

    @property
    def removes(self) -> bool:
        return self.change.is_new and not self.obstacle


def preview(job: ImportJob) -> Outcome:
    outcome = Outcome()
    for ids in batches(_change_ids(job), GAMES_A_BATCH):
        for step in _plan(ids, lock=False):
            outcome.add(step)
    return outcome


def undo(job: ImportJob, on_progress: Callable[[int, int], object]) -> Outcome:
    """Each batch commits by itself, so an interrupted undo is finished by running it again."""
    outcome, change_ids, done = Outcome(), _change_ids(job), 0
    for ids in batches(change_ids, GAMES_A_BATCH):
        with transaction.atomic():
            steps = list(_plan(ids, lock=True))
            for step in steps:
                outcome.add(step)
            _carry_out(steps)
            ImportedChange.objects.filter(pk__in=ids).delete()
        on_progress(done := done + len(ids), len(change_ids))
    return outcome


def take_back(locked_game: Game, record: dict[str, Any]) -> bool:
    """Undo one change that no import made. Return whether some of it stays, having been edited."""
    step = Step(ImportedChange(record=record), locked_game, later=[])
    _plan_restoring(step)
    _restore([step])
    return bool(step.obstacle)


def _change_ids(job: ImportJob) -> list[int]:
    return list(job.changes.order_by("id").values_list("pk", flat=True))


def _plan(change_ids: Sequence[int], *, lock: bool) -> Iterator[Step]:
    changes = list(ImportedChange.objects.filter(pk__in=change_ids).order_by("id"))
    if not changes:
        return
    selected = Game.objects.filter(pk__in=[change.game_id for change in changes])
    games = {game.pk: game for game in (selected.locked() if lock else selected)}
    in_use = set(_in_use(selected).values_list("pk", flat=True))
    others = defaultdict(list)
    since = ImportedChange.objects.filter(game__in=selected, pk__gt=changes[0].pk)
    for other in since.exclude(job=changes[0].job_id).order_by("id"):
        others[other.game_id].append(other)
    for change in (each for each in changes if each.game_id in games):
        later = [other for other in others[change.game_id] if other.pk > change.pk]
        step = Step(change, games[change.game_id], later)
        if change.is_new:
            reasons = {IN_USE: step.game.pk in in_use, EDITED: step.game.edited_fields}
            step.obstacle = next((r for r, holds in reasons.items() if holds), "")
            step.obstacle = step.obstacle or (LISTED_AGAIN if later else "")
        else:
            _plan_restoring(step)
        yield step


def _in_use(games: GameQuerySet) -> GameQuerySet:
    """Games that a member has wished for, reviewed, ordered or otherwise referred to."""
    relations: list[Any] = list(Game._meta.related_objects)
    references = [
        Exists(each.related_model._default_manager.filter(**{each.field.name: OuterRef("pk")}))
        for each in relations
        if each.related_model is Wish or each.related_model._meta.app_label != "catalog"
    ]
    return games.filter(Q(*references, _connector=Q.OR))


def _plan_restoring(step: Step) -> None:
    game, record = step.game, step.change.record
    for name, (before, after) in record.get("fields", {}).items():
        read = Game._meta.get_field(name).to_python  # type: ignore[union-attr]
        if getattr(game, name) == read(after) and edited_as(name).isdisjoint(game.edited_fields):
            step.values[name] = read(before)
        else:
            step.obstacle = CHANGED_AGAIN
    for name in {*record.get("lists", {}), *record.get("removed", {})}:
        if name in game.edited_fields:
            step.obstacle = CHANGED_AGAIN
        else:
            step.lists.append(name)


def _carry_out(steps: list[Step]) -> None:
    game_ids = [step.game.pk for step in steps]
    labels = {name: links_of(name, game_ids, "id") for name in LABEL_FIELDS}
    for step in steps:
        _hand_over(step)
    _restore([step for step in steps if step.values or step.lists])
    rows = [row for step in steps for row in step.change.record.get("rows", [])]
    ImportedRow.objects.filter(pk__among=rows).delete()
    Game.objects.filter(pk__in=[step.game.pk for step in steps if step.removes]).delete()
    for name, links in labels.items():
        were_used = getattr(Game, name).rel.model.objects.filter(
            pk__among=list({pk for ids in links.values() for pk in ids})
        )
        _delete_unless_merged_into(were_used.filter(games=None))
    services.catalog_changed(game_ids)


def _delete_unless_merged_into(labels: QuerySet[Any]) -> None:
    """A merge is staff's work, but the aliases that a usual platform comes with are not."""
    aliases = labels.exclude(other_spellings=None).values_list(
        "pk", "name", "other_spellings__name"
    )
    merged = {pk for pk, name, alias in aliases if alias not in names_for(name)}
    labels.exclude(pk__in=merged).delete()


def _hand_over(step: Step) -> None:
    """Undoing a later import too must lead back to what was there before both."""
    if step.obstacle == LISTED_AGAIN:
        ImportedChange.objects.filter(pk=step.later[0].pk).update(is_new=True, record={})
    for name, (before, _) in step.change.record.get("fields", {}).items():
        if heir := next((c for c in step.later if name in c.record.get("fields", {})), None):
            heir.record["fields"][name][0] = before
            heir.save(update_fields=["record"])


def _restore(steps: list[Step]) -> None:
    places = {}
    for step in steps:
        vars(step.game).update(step.values)
        if "parent_id" in step.values:
            places[step.game.pk] = grouping.place_of(step.game)
        for name in step.lists:
            _restore_list(step.game, name, step.change.record)
    games = list({step.game.pk: step.game for step in steps}.values())
    if names := {name for step in steps for name in step.values} - {"parent_id"}:
        update_objects(Game, games, sorted(names))
    drafts = Game.objects.filter(pk__in=[game.pk for game in games], status=Status.DRAFT)
    curating.on_record(drafts).update(status=Status.ARCHIVED)
    grouping.move(places, by="site")
    services.refresh_games(games)


def _restore_list(game: Game, name: str, record: dict[str, Any]) -> None:
    added, removed = (record[part].get(name, []) for part in ("lists", "removed"))
    linked = getattr(game, name)
    if name == "screenshots":
        if linked.filter(Q(url__in=added) | Q(url=""), image="").delete()[0] or not added:
            add_screenshots({game.pk: removed})
        return
    linked.remove(*added)
    for label in linked.model.objects.filter(pk__in=removed):
        place = {"position": removed.index(label.pk)} if name == "genres" else {}
        linked.add(label, through_defaults=place)
