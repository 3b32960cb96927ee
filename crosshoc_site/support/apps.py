from django.apps import AppConfig


class SupportConfig(AppConfig):
    name = "crosshoc_site.support"
