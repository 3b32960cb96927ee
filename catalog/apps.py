from django.apps import AppConfig

from crosshoc_site.common import jobs


class CatalogConfig(AppConfig):
    name = "catalog"

    def ready(self) -> None:
        from catalog.importing.jobs import tidy_jobs
        from catalog.services import reprice_for_new_year

        jobs.every(jobs.MINUTE, reprice_for_new_year)
        jobs.every(jobs.MINUTE, tidy_jobs)
