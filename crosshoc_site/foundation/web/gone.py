"""404 pages that explain, such as "This tournament was called off", with a link onward.

A view whose row still exists raises `Gone`. A service that deletes a row calls `remember` first,
which stores the explanation for those who could see the page.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from crosshoc_site.foundation.web.models import GoneNotice
from crosshoc_site.foundation.web.refusals import NotFound

KEPT_FOR = timedelta(days=365)
ANYONE = (None,)


class Gone(NotFound):
    """Its words name nobody and nothing, so a rename or an erasure has nothing to find in them."""

    def __init__(self, message: str, onward_url: str, onward_label: str) -> None:
        super().__init__(message)
        self.onward_url, self.onward_label = onward_url, onward_label


def remember(address: str, gone: Gone, reader_ids: Iterable[int | None]) -> None:
    said = {"text": gone.message, "onward_url": gone.onward_url, "onward_label": gone.onward_label}
    rows = [GoneNotice(address=address, user_id=each, **said) for each in set(reader_ids)]
    GoneNotice.objects.bulk_create(rows, batch_size=500)


def find(path: str, reader_id: int | None) -> Gone | None:
    """The latest word on this address or one above it, as on a guild or on its whole club."""
    steps = path.split("/")[:8]
    addresses = ["/".join(steps[:end]) for end in range(2, len(steps) + 1)]
    told = GoneNotice.objects.filter(Q(user=None) | Q(user=reader_id), address__in=addresses)
    last = told.order_by("id").last()
    return Gone(last.text, last.onward_url, last.onward_label) if last else None


def forget_old() -> None:
    GoneNotice.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
