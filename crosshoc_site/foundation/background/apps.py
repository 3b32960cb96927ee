from django.apps import AppConfig


class BackgroundConfig(AppConfig):
    name = "crosshoc_site.foundation.background"
    verbose_name = "Background work"
