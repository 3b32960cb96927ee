"""Lets a test act during a server's countdown, without racing its three seconds."""

from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from django.apps import AppConfig
from django.conf import settings

MARKER = "long-countdowns"


@contextmanager
def long_countdowns(server):
    (marker := server.site.data / MARKER).touch()
    try:
        yield
    finally:
        marker.unlink()


def _count_down(usual, game, *lasting):
    usual(game, *([timedelta(hours=1)] if (settings.DATA_DIR / MARKER).exists() else lasting))


class LongCountdownsConfig(AppConfig):
    name = __name__

    def ready(self):
        from neocrush.matches import clock

        clock.count_down = partial(_count_down, clock.count_down)
