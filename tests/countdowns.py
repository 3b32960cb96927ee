"""A test server's three seconds before a game pass at once, unless a test holds them."""

from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from django.apps import AppConfig
from django.conf import settings

MARKER = "countdowns-held"


@contextmanager
def countdowns_held(server):
    """One that begins in this block lasts until `end_countdown`."""
    (marker := server.site.data / MARKER).touch()
    try:
        yield
    finally:
        marker.unlink()


def end_countdown(server, game_id):
    """A game that has begun meanwhile is left alone, since falling due would end it."""
    now = "starts_at=timezone.now(), due_at=timezone.now(), version=F('version') + 1"
    server.site.shell.run(f"Match.objects.filter(pk='{game_id}', status='waiting').update({now})")


def _count_down(usual, game, lasting=timedelta(0)):
    """A contest says how long its own lasts, since that is also its players' time to arrive."""
    usual(game, timedelta(hours=1) if (settings.DATA_DIR / MARKER).exists() else lasting)


class CountdownsConfig(AppConfig):
    name = __name__

    def ready(self):
        from neocrush.matches import clock

        clock.count_down = partial(_count_down, clock.count_down)
