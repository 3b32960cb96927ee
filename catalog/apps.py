from django.apps import AppConfig

from crosshoc_site.foundation.database import facts


class CatalogConfig(AppConfig):
    name = "catalog"

    def ready(self) -> None:
        from catalog.models import CatalogState

        facts.FOR_ANYONE["catalog version"] = lambda: CatalogState.objects.values("version")
