"""Baselines, which are frozen: an empty view, and the catalog as a tutorial would query it.

The textbook views join, and use DISTINCT, COUNT, OFFSET and icontains, on the product's own tables
and indexes. They send bare titles, and so leave out all the drawing that the product is timed with.
"""

from datetime import timedelta

from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import path
from django.utils import timezone
from django.utils.text import slugify

from catalog.models import Game, Genre, Platform, Tag
from crosshoc_site import urls

ORDERS = {"date-added": "-created_at", "name": "title", "release-date": "-released_on"}
ORDERS |= {
    "popularity": "-popularity",
    "average-rating": "-rating_tenths",
    "price": "monthly_price",
}
DAYS = {"new": (-90, 0), "30d": (-30, 0), "week": (-3, 3), "next": (4, 10)}
LOOKUPS = {"platform": "platforms__slug", "tag": "tags__slug", "developer": "developers__slug"}
BOUNDS = {
    "year_min": "released_on__year__gte",
    "year_max": "released_on__year__lte",
    "price_max": "monthly_price__lte",
}


def empty(request: HttpRequest) -> HttpResponse:
    return HttpResponse()


def _filtered(asked: QueryDict) -> QuerySet[Game]:
    games = Game.objects.filter(status="published", is_adult=False)
    genres = asked.getlist("genre")
    for group in ([each] for each in genres) if asked.get("match") else filter(None, [genres]):
        games = games.filter(genres__slug__in=group)
    for word in asked.get("q", "").split():
        games = games.filter(Q(title__icontains=word) | Q(developers__name__icontains=word))
    wanted = {LOOKUPS[name]: slugify(asked[name]) for name in LOOKUPS if name in asked}
    wanted |= {BOUNDS[name]: asked[name] for name in BOUNDS if name in asked}
    if "rating_min" in asked:
        games = games.filter(rating_tenths__gte=10 * int(asked["rating_min"]))
    games = games.filter(_dated(asked), **wanted).exclude(genres__slug__in=asked.getlist("exclude"))
    return games.distinct().order_by(ORDERS.get(asked.get("sort", ""), "-popularity"), "id")


def _dated(asked: QueryDict) -> Q:
    today, metric = timezone.localdate(), asked.get("metric", "all-time")
    if days := DAYS.get(asked.get("range") or asked.get("section", "")):
        return Q(released_on__range=[today + timedelta(each) for each in days])
    if month := asked.get("month"):
        return Q(released_on__year=month[:4], released_on__month=month[5:])
    return (
        Q()
        if metric == "all-time"
        else Q(released_on__year=metric.replace("year", str(today.year)))
    )


def listing(request: HttpRequest) -> HttpResponse:
    games, start = _filtered(request.GET), 24 * (int(request.GET.get("page", 1)) - 1)
    shown = [games.count(), *games.prefetch_related("genres")[start : start + 24]]
    if request.GET.get("section") == "genres":
        shown += [list(games.filter(genres=genre)[:4]) for genre in Genre.objects.all()]
    if "filters" in request.GET:
        for model in (Genre, Platform, Tag):
            shown += model.objects.filter(games__in=games.order_by().values("pk")).annotate(
                Count("games")
            )
    return HttpResponse(str(shown))


def suggestions(request: HttpRequest) -> HttpResponse:
    return HttpResponse(str(list(_filtered(request.GET)[:6])))


def game_page(request: HttpRequest, game_id: int, slug: str) -> HttpResponse:
    game = Game.objects.get(pk=game_id)
    alike = Game.objects.filter(genres__in=game.genres.all()).exclude(pk=game_id).distinct()
    return HttpResponse(str([game, *alike.order_by("-rating_tenths")[:4]]))


urlpatterns = [
    *urls.urlpatterns,
    path("empty", empty),
    path("textbook/", listing),
    path("textbook/search/suggestions", suggestions),
    path("textbook/games/<int:game_id>/<slug>", game_page),
]
