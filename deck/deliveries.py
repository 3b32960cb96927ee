"""When the webhook last got an event, which is the only proof that its secret is right."""

from datetime import datetime
from hashlib import sha256

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone

from deck.models import ProcessedEvent

REFUSAL_KEPT_SECONDS = 24 * 60 * 60


def note_signed(*, is_live: bool) -> None:
    mark = ProcessedEvent(key=_key(f"signed:{is_live}"))
    ProcessedEvent.objects.bulk_create(
        [mark], update_conflicts=True, update_fields=["at"], unique_fields=["key"]
    )


def last_signed(*, is_live: bool) -> datetime | None:
    mark = ProcessedEvent.objects.filter(key=_key(f"signed:{is_live}")).first()
    return mark.at if mark else None


def note_refused() -> None:
    """In the cache, so that a stranger cannot make the database write."""
    cache.set(_key("refused"), timezone.now(), REFUSAL_KEPT_SECONDS)


def last_refused() -> datetime | None:
    at: datetime | None = cache.get(_key("refused"))
    return at


def _key(what: str) -> str:
    """What arrived under another secret, or at another address, says nothing of these."""
    setup = f"{settings.SITE_URL} {settings.STRIPE_WEBHOOK_SECRET}"
    return f"webhook:{what}:{sha256(setup.encode()).hexdigest()}"
