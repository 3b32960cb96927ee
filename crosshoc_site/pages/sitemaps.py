"""The sitemap and robots.txt."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.sitemaps import Sitemap, views
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from catalog.browse.navigation import genre_url
from catalog.browse.overview import current_overview
from catalog.models import Game
from crosshoc_site.foundation.web.http import absolute


class OnThisSite(Sitemap[Any]):
    """Addresses follow CROSSHOC_SITE_URL, whatever host a proxy passed on."""

    def get_protocol(self, protocol: str | None = None) -> str:
        return urlsplit(settings.SITE_URL).scheme

    def get_domain(self, site: Any = None) -> str:
        return urlsplit(settings.SITE_URL).netloc


class Pages(OnThisSite):
    def items(self) -> list[str]:
        sections = [f"/?section={name}" for name in ("new", "top", "genres")]
        genres = [genre_url(genre) for genre, count in current_overview().counted_genres if count]
        store = ["/", *sections, "/?range=calendar", *genres] * settings.HAS_STORE
        game = [reverse("neocrush:home"), reverse("neocrush:guide")] * settings.HAS_NEO_CRUSH
        return [*store, *game, reverse("support")]

    def location(self, item: str) -> str:
        return item


class Games(OnThisSite):
    limit = 5000

    def items(self) -> Any:
        games = Game.objects.listed() if settings.HAS_STORE else Game.objects.none()
        return games.only("slug").order_by("id")


SECTIONS: dict[str, Any] = {"pages": Pages, "games": Games}


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    parts = [
        {"location": absolute(reverse("sitemap", args=[name])) + (f"?p={page}" if page > 1 else "")}
        for name, section in SECTIONS.items()
        for page in section().paginator.page_range
    ]
    return render(request, "sitemap_index.xml", {"sitemaps": parts}, content_type="application/xml")


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return render(request, "robots.txt", {"sitemap": absolute("/sitemap.xml")}, "text/plain")


urlpatterns = [
    path("robots.txt", robots),
    path("sitemap.xml", index),
    path("sitemap-<slug:section>.xml", views.sitemap, {"sitemaps": SECTIONS}, name="sitemap"),
]
