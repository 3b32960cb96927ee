from types import SimpleNamespace

from django.apps import AppConfig

SEED = "0" * 64


class SameBoardsConfig(AppConfig):
    """Gives every game of a test's site one seed, so that the same swaps have the same outcome."""

    name = "tests.same_boards"

    def ready(self):
        from neocrush.matches import services

        services.secrets = SimpleNamespace(token_hex=lambda size: SEED)
