"""The uploads that the database names."""

from collections.abc import Iterator

from django.apps import apps
from django.db.models import FileField

from catalog.pictures import PictureStorage, with_smaller_copies
from crosshoc_site.foundation.files.storage import uploads
from deck.models import Download


def named_files(of_each_kind: int | None = None) -> Iterator[tuple[str, int | None]]:
    """Each with its size, if the database has that."""
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if isinstance(field, FileField):
                rows = model._base_manager.exclude(**{field.name: ""}).order_by()
                has_copies = isinstance(field.storage, PictureStorage)
                for name in rows.values_list(field.name, flat=True)[:of_each_kind]:
                    for each in with_smaller_copies(name) if has_copies else [name]:
                        yield each, None
    for download in Download.objects.filter(is_complete=True)[:of_each_kind]:
        yield download.file, download.size


def first_missing() -> str | None:
    """A quick look, which finds a site whose setting has changed but whose files have not moved."""
    return next((name for name, _ in named_files(1) if not uploads().exists(name)), None)
