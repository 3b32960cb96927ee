from django.apps import AppConfig


class DemoConfig(AppConfig):
    name = "crosshoc_site.demo"
