"""What a game would cost with the genres and date that are in its form, before they are saved."""

from contextlib import suppress
from datetime import date
from typing import Any

from django import forms
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils import timezone

from catalog import pricing
from catalog.models import Game, Genre
from catalog.models.attachments import LAST_POSITION
from catalog.price_list import Price
from crosshoc_site.foundation.web.money import in_cents


def price_field(**options: Any) -> forms.Field:
    """With the model's own limits, which only a ModelForm would check."""
    validators = Game._meta.get_field("own_price").validators
    return forms.DecimalField(required=False, validators=validators, **options)


@permission_required("catalog.view_game", raise_exception=True)
def preview(request: HttpRequest) -> HttpResponse:
    genres, today = _genres_in_order(request.GET), timezone.localdate()
    released = _read(forms.DateField(), request.GET.get("released_on")) or date.min
    game_id = _read(forms.IntegerField(), request.GET.get("game"))
    prices = [genre.price for genre in genres]
    own = _read(price_field(), request.GET.get("own_price"))
    cents = in_cents(own) or 100 * pricing.monthly_price(prices, released, game_id or 1, today)
    context = {
        "genre": next((genre for genre in genres if genre.price is not None), None),
        "pricing": pricing,
        "is_recent": pricing.is_recent(released, today),
        "game_id": game_id,
        "price": Price(cents, is_by_formula=not own),
    }
    return render(request, "admin/catalog/game/price.html", context)


def _read(field: forms.Field, typed: object) -> Any:
    with suppress(forms.ValidationError):
        return field.clean(typed)
    return None


def _genres_in_order(form: QueryDict) -> list[Genre]:
    genres = {str(genre.pk): genre for genre in Genre.objects.all()}
    rows = [name.removesuffix("genre") for name in form if name.endswith("-genre")]

    def position(row: str) -> int:
        typed: int | None = _read(forms.IntegerField(), form.get(f"{row}position"))
        return LAST_POSITION if typed is None else typed

    chosen = (
        form.get(f"{row}genre") for row in sorted(rows, key=position) if f"{row}DELETE" not in form
    )
    return [genres[pk] for pk in chosen if pk in genres]
