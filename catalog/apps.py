from django.apps import AppConfig

from crosshoc_site.foundation.background import jobs
from crosshoc_site.foundation.database import facts


class CatalogConfig(AppConfig):
    name = "catalog"

    def ready(self) -> None:
        from catalog.census import keeping
        from catalog.importing.jobs import tidy_jobs
        from catalog.models import CatalogState
        from catalog.services import reprice_for_new_year

        jobs.every(jobs.MINUTE, reprice_for_new_year)
        jobs.every(jobs.MINUTE, tidy_jobs)
        facts.FOR_ANYONE["catalog version"] = lambda: CatalogState.objects.values("version")
        jobs.every(keeping.CHECKED_EVERY_SECONDS, keeping.keep_current)
