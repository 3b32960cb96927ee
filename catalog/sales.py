"""Keeps the prices in lists in step with sales. A quote goes by the dates themselves."""

from django.db import transaction
from django.db.models import Q

from catalog import services
from catalog.browse.conditions import NOTHING
from catalog.models import Game, Sale
from catalog.models.querying import ON_SALE
from crosshoc_site.foundation.background import jobs


def follow_dates() -> None:
    running = Q(pk__in=Sale.objects.running())
    due = Sale.objects.filter(Q(running, is_listed=False) | Q(~running, is_listed=True))
    jobs.for_each(due.values_list("pk", flat=True), _follow)


@transaction.atomic
def _follow(sale_id: int) -> None:
    sale = Sale.objects.select_for_update(no_key=True).filter(pk=sale_id).first()
    if sale and sale.is_listed != sale.is_running:
        changed(sale)


def changed(sale: Sale) -> None:
    Sale.objects.filter(pk=sale.pk).update(is_listed=sale.is_running)
    reprice_reduced_games(sale.covers if sale.is_running else NOTHING)


@transaction.atomic
def reprice_reduced_games(others: Q = NOTHING) -> None:
    """Those that are listed as on sale, which covers whatever a sale had before it was changed."""
    games = Game.objects.filter(ON_SALE | others).locked()
    services.catalog_changed(services.reprice(games))
