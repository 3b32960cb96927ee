from django.apps import AppConfig
from django.db.models import CharField, IntegerField, TextField

from crosshoc_site.foundation.database.lookups import Among


class WebConfig(AppConfig):
    name = "crosshoc_site.foundation.web"

    def ready(self) -> None:
        for field in (CharField, IntegerField, TextField):
            field.register_lookup(Among)
