from dataclasses import dataclass
from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


class ReadOnly:
    """For admins and inlines of rows that only services may write."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class Titled:
    """For a list of work to do, which "Select … to change" would not describe."""

    list_title: str

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {"title": self.list_title} | (extra_context or {})
        return super().changelist_view(request, context)  # type: ignore[misc,no-any-return]


def admin_page(
    request: HttpRequest, template: str, model: type[Model], context: dict[str, Any]
) -> HttpResponse:
    """A page of our own, in the admin's frame and under the model's breadcrumbs."""
    return render(
        request, template, admin.site.each_context(request) | {"opts": model._meta} | context
    )


@dataclass(frozen=True)
class Queue:
    model: type[Model]
    label: str
    condition: dict[str, Any]
    query_string: str


QUEUES: list[Queue] = []


def count_as_waiting(
    model: type[Model], label: str, query_string: str = "", **condition: Any
) -> None:
    """Have the admin's first page say how many of these rows wait for the staff."""
    QUEUES.append(Queue(model, label, condition, query_string))
