from collections.abc import Iterable

from catalog.models import Label
from catalog.models.labels import MAX_LABEL_LENGTH
from catalog.text import slug_of


def find_or_create(model: type[Label], names: Iterable[str]) -> dict[str, int]:
    """Return each name's label id by its slug. Of two spellings, the first one seen stays."""
    spellings: dict[str, str] = {}
    for name in names:
        if slug := slug_of(name):
            spellings.setdefault(slug, name[:MAX_LABEL_LENGTH])
    labels = model._default_manager
    known = labels.filter(slug__in=spellings).values_list("slug", "pk")
    missing = spellings.keys() - dict(known)
    new = [model(slug=slug, name=name) for slug, name in spellings.items() if slug in missing]
    labels.bulk_create(new, ignore_conflicts=True)
    return dict(known.all() if new else known)
