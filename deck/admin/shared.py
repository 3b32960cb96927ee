from collections.abc import Callable, Mapping
from datetime import datetime
from itertools import chain
from operator import attrgetter
from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from crosshoc_site.foundation.database.streaming import streaming
from crosshoc_site.foundation.files.spreadsheets import download, write_csv
from crosshoc_site.foundation.web.http import local_address
from crosshoc_site.foundation.web.money import in_units, money
from crosshoc_site.foundation.web.schemas import iso_time


def in_money(name: str, description: str) -> Callable[[Any], str]:
    @admin.display(description=description)
    def shown(row: Any) -> str:
        return money(getattr(row, name) or 0)

    shown.__name__ = name.removesuffix("_cents")
    return shown


def link_to(row: Model, label: str = "") -> str:
    address = reverse(f"admin:deck_{row._meta.model_name}_change", args=[row.pk])
    return format_html('<a href="{}">{}</a>', address, label or row)


def customer(way: str) -> Callable[[Any], str]:
    """A column or field that links to the customer's page. `way` leads there, as "order.user"."""

    @admin.display(ordering=f"{way.replace('.', '__')}__username")
    def member(row: Any) -> str:
        user = attrgetter(way)(row)
        return format_html('<a href="{}">{}</a>', reverse("customer", args=[user.pk]), user)

    return member


def back_or(request: HttpRequest, name: str, *args: object) -> HttpResponse:
    """To the page that the staff came from, such as a customer's, or else to the named one."""
    return redirect(local_address(request.GET.get("back"), reverse(name, args=args)))


def csv_export(columns: Mapping[str, str]) -> Callable[..., Any]:
    """An action that writes the attribute under each heading. 499 cents are written 4.99."""

    @admin.action(description="Export as CSV", permissions=["view"])
    def export_csv(model_admin: Any, request: HttpRequest, rows: QuerySet[Any]) -> Any:
        cells = ([_cell(row, path) for path in columns.values()] for row in rows.iterator(1000))
        name = f"{rows.model._meta.model_name}s.csv"
        with streaming():
            return download(name, lambda file: write_csv(file, chain([list(columns)], cells)))

    return export_csv


def _cell(row: Model, path: str) -> Any:
    value = attrgetter(path)(row)
    if path.endswith("cents") and value is not None:
        return in_units(value)
    return iso_time(value) if isinstance(value, datetime) else value
