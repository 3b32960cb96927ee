"""The readers of a live region, and the cutting of one rendered text into a version for each.

A template marks a piece with `{% seen_by ids %}`, such as a Withdraw button for those who have
entered a tournament.
"""

from collections.abc import Collection, Iterable, Iterator
from secrets import token_hex
from urllib.parse import urlsplit

from django.http import QueryDict
from django.utils.functional import cached_property

from crosshoc_site.foundation.accounts.models import User

VISITOR = 0
"""The id that everybody who is not signed in goes by."""


class Audience:
    """A region is drawn once for all of them, with a mark wherever they see different things."""

    def __init__(self, ids: Iterable[int], address: str) -> None:
        self.ids, self.address = set(ids), address
        self.query = QueryDict(urlsplit(address).query)
        # Nobody can put it in a name or a message, since nobody ever sees it.
        self._mark = token_hex(8)
        self._forks: list[tuple[Collection[int], list[str], list[str]]] = []

    @cached_property
    def members(self) -> list[User]:
        return list(User.objects.filter(pk__among=list(self.ids)))

    def admit(self, ids: Iterable[int]) -> None:
        """Send everybody else away."""
        self.ids.intersection_update(ids)

    def fork(self, readers: Collection[int], theirs: str, others: str) -> str:
        """Return what stands for both texts until `cut` chooses one."""
        self._forks.append((readers, theirs.split(self._mark), others.split(self._mark)))
        return f"{self._mark}{len(self._forks) - 1}{self._mark}"

    def cut(self, drawing: str) -> dict[int, str]:
        pieces = drawing.split(self._mark)
        return {reader: "".join(self._choose(pieces, reader)) for reader in self.ids}

    def _choose(self, pieces: list[str], reader: int) -> Iterator[str]:
        """Texts and the numbers of forks take turns in `pieces`."""
        yield pieces[0]
        for number, text in zip(pieces[1::2], pieces[2::2], strict=True):
            readers, theirs, others = self._forks[int(number)]
            chosen = theirs if reader in readers else others
            if len(chosen) > 1:
                yield from self._choose(chosen, reader)
            else:
                yield chosen[0]
            yield text
