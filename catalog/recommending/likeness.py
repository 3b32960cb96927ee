"""Points for what other games share with one, on the scale of a rating out of 10.

Only a fixed number of games is ever compared, so the work does not grow with the catalog.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.utils.functional import cached_property

from catalog.browse.overview import Overview
from catalog.models import Game, Neighbours, Tag
from catalog.models.fields import parse_keys
from catalog.models.labels import EMPTY_TAGS
from catalog.recommending import candidates
from catalog.recommending.candidates import Candidates

KEPT = 24
COMPARED_FIELDS = "genre_keys", "tag_keys", "parent"

# Sharing a studio is worth as much as being rated 1.5 higher.
A_FURTHER_GENRE = 0.5
ALL_TAGS = 3.0
STUDIO = 1.5
CLOSEST_NEIGHBOUR = 3.0
SAME_SUBJECT = 9.0
# Two games' vectors earn nothing at the first closeness, and all from the second.
UNRELATED, ALIKE = 0.42, 0.75
# Added for such a game that has no rating, or it could never come before a rated one.
FOR_NO_RATING = 7.0


class Facts:
    """What is needed to compare these games. Each part is read when asked for, for all at once."""

    def __init__(self, games: Sequence[Game], overview: Overview, *, is_quick: bool) -> None:
        """`is_quick` leaves out members' libraries, and the vectors of games that have a genre."""
        self._ids, self.overview = [game.pk for game in games], overview
        self._is_quick = is_quick
        self._by_subject = [game.pk for game in games if not (is_quick and game.genre_ids)]

    @cached_property
    def empty_tags(self) -> set[int]:
        return {tag.id for tag in self.overview.labels_named(Tag, EMPTY_TAGS).values()}

    @cached_property
    def studios(self) -> list[tuple[int, str, Candidates]]:
        """A game's id, the name of one of its studios, and that studio's games."""
        links = Game.developers.through.objects.filter(game__in=self._ids).order_by("developer_id")
        rows = list(links.values_list("game_id", "developer_id", "developer__name"))
        best = candidates.best_by_studios({pk for _, pk, _ in rows}, self.overview)
        return [(game_id, name, best[pk]) for game_id, pk, name in rows]

    @cached_property
    def liked_with(self) -> dict[int, dict[int, float]]:
        """For each game, the points of those that go with it in members' libraries."""
        if self._is_quick:
            return {}
        rows = Neighbours.objects.filter(pk__in=self._ids).values_list("pk", "other_ids", "weights")
        return {
            pk: {
                other: CLOSEST_NEIGHBOUR * weight / weights[0]
                for other, weight in zip(others[:KEPT], weights, strict=False)
                if weight > 0
            }
            for pk, others, weights in rows
        }

    @cached_property
    def on_the_subject(self) -> dict[int, dict[int, float]]:
        """For each game, the points of those whose vectors are closest to its own."""
        if not (self.overview.sentence_model and self._by_subject):
            return {}
        # It needs NumPy, which a site without vectors can do without.
        from catalog.meaning.nearest import nearest, vectors_of

        closest = {
            pk: nearest(vector, KEPT + 1, self.overview)
            for pk, vector in vectors_of(self._by_subject).items()
        }
        # With only a title to go by, the closest games are those that sound alike.
        games = Game.objects.filter(pk__in=_united(closest.values()).union(closest))
        described = set(games.exclude(description="", tag_keys=",").values_list("pk", flat=True))
        return {
            pk: {
                other: SAME_SUBJECT * min((close - UNRELATED) / (ALIKE - UNRELATED), 1)
                for other, close in others.items()
                if close > UNRELATED and other in described
            }
            for pk, others in closest.items()
            if pk in described
        }

    @cached_property
    def near(self) -> Candidates:
        found = [*self.liked_with.values(), *self.on_the_subject.values()]
        return candidates.among({pk for each in found for pk in each})


class Comparison:
    """It works on sets of games, label by label, and not on each of thousands of candidates."""

    def __init__(self, game: Game, facts: Facts) -> None:
        overview = facts.overview
        self._liked = facts.liked_with.get(game.pk, {})
        self._subject = facts.on_the_subject.get(game.pk, {})
        studios = [(name, found) for game_id, name, found in facts.studios if game_id == game.pk]
        self._studio_of = {pk: name for name, found in studios for pk in found.ratings}
        pool = [candidates.best_in_genre(pk, overview) for pk in game.genre_ids]
        pool += [found for _, found in studios]
        pool.append(facts.near.only({*self._liked, *self._subject}))
        own = _united(
            [[game.pk, game.group_id], *(c.by_parent.get(game.group_id, ()) for c in pool)]
        )
        self._genres = {
            genre.name: _united(each.by_genre.get(genre.pk, ()) for each in pool) - own
            for genre in overview.genres_of(game)
        }
        on_the_subject = (self._subject.keys() & facts.near.ratings.keys()) - own
        self._rivals = _united(self._genres.values()) | on_the_subject
        if not self._rivals:
            pool.append(best := candidates.best_of_all(overview))
            own |= best.by_parent.get(game.group_id, set())
            self._rivals = _united(each.ratings for each in pool) - own
        self._ratings = dict[int, int]()
        for each in pool:
            self._ratings |= each.ratings
        self._tags = {
            pk: holders
            for pk in sorted(set(parse_keys(game.tag_keys)) - facts.empty_tags)
            if (holders := _united(each.by_tag.get(pk, ()) for each in pool) & self._rivals)
        }

    def best(self) -> dict[int, float]:
        """In order, each with its points besides its rating."""
        totals = {pk: self._ratings[pk] / 10 for pk in sorted(self._rivals)}
        for bonuses in self._bonuses:
            for pk in bonuses.keys() & self._rivals:
                totals[pk] += bonuses[pk]
        for pk in self._subject.keys() & self._rivals:
            totals[pk] += 0 if self._ratings[pk] else FOR_NO_RATING
        in_an_earlier_genre = set[int]()
        for holders in self._genres.values():
            for pk in holders & in_an_earlier_genre:
                totals[pk] += A_FURTHER_GENRE
            in_an_earlier_genre |= holders
        best = sorted(totals, key=totals.__getitem__, reverse=True)[:KEPT]
        return {pk: round(totals[pk] - self._ratings[pk] / 10, 6) for pk in best}

    @cached_property
    def _bonuses(self) -> list[dict[int, float]]:
        """The points for members who liked both, the studio, tags and the subject."""
        # A tag says the more, the fewer of the other games have it.
        weights = [math.log(1 + len(self._rivals) / len(each)) for each in self._tags.values()]
        for_tags = defaultdict[int, float](float)
        for weight, holders in zip(weights, self._tags.values(), strict=True):
            points = ALL_TAGS * weight / sum(weights)
            for pk in holders:
                for_tags[pk] += points
        return [self._liked, dict.fromkeys(self._studio_of, STUDIO), for_tags, self._subject]

    def reason(self, pk: int, tag_names: dict[int, str]) -> str:
        """Names what counted most, as in "Also by Valve"."""
        genres = [name for name, holders in self._genres.items() if pk in holders]
        tags = sorted((len(holders), tag) for tag, holders in self._tags.items() if pk in holders)
        rarest = [tag_names[tag] for _, tag in tags if tag in tag_names][:1]
        shared = " and ".join([*rarest, *genres][:2])
        if not any(bonuses := [each.get(pk, 0) for each in self._bonuses]):
            return f"Also {shared}" if genres else "Among the best rated"
        return [
            "Liked by the same members",
            f"Also by {self._studio_of.get(pk)}",
            f"Also {shared}",
            "A similar theme",
        ][bonuses.index(max(bonuses))]


def _united(groups: Iterable[Iterable[int]]) -> set[int]:
    return set[int]().union(*groups)
