from django.apps import AppConfig


class SupportConfig(AppConfig):
    name = "crosshoc_site.support"

    def ready(self) -> None:
        from crosshoc_site.support import receivers  # noqa: F401
