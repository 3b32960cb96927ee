"""Stops a save from an old admin page that would undo somebody's later change.

This applies `web/edits.py` to change pages, their inlines, and editable lists.
"""

import re
from collections.abc import Collection, Iterator
from copy import copy
from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.db import transaction
from django.forms import BaseForm, BoundField
from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst

from crosshoc_site.foundation.admin.mixins import M
from crosshoc_site.foundation.web import edits
from crosshoc_site.foundation.web.edits import SEEN, Sent


class EditingAdmin(admin.ModelAdmin[M]):
    """A save that would undo a later change gets the page afresh, with what was typed put in."""

    def lock_rows(self, keys: Collection[Any]) -> None:
        rows = self.model._base_manager.filter(pk__in=keys).order_by("pk")
        list(rows.select_for_update(no_key=True).values_list("pk"))

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        view = super().change_view
        if not request.POST.get(SEEN):
            return _sealed(request, view(request, object_id, *args, **kwargs))
        with transaction.atomic():
            row = self.get_object(request, unquote(object_id))
            if row and self.has_change_permission(request, row):
                self.lock_rows([row.pk])
                page = view(_as_get(request), object_id, *args, **kwargs)
                if not _parts_of(page) or _brought_up_to_date(request, page):
                    return page
            return _sealed(request, view(request, object_id, *args, **kwargs))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        view = super().changelist_view
        is_edit = self.list_editable and request.POST.get(SEEN) and "_save" in request.POST
        if not (is_edit and self.has_change_permission(request)):
            return _sealed(request, view(request, extra_context))
        with transaction.atomic():
            keys = {key.split(" ")[1] for key in edits.unseal(request.POST[SEEN]) if " " in key}
            self.lock_rows(keys)
            page: Any = view(_as_get(request), extra_context)
            if not _parts_of(page):
                return page  # type: ignore[no-any-return]
            # The rows that were on the old page, though the list may have moved on.
            listing, rows = page.context_data["cl"], self.get_queryset(request).filter(pk__in=keys)
            listing.formset = self.get_changelist_formset(request)(queryset=rows)
            listing.result_list = listing.formset.get_queryset()
            if _brought_up_to_date(request, page):
                return page  # type: ignore[no-any-return]
            return _sealed(request, view(request, extra_context))


def _as_get(request: HttpRequest) -> HttpRequest:
    asking = copy(request)
    asking.method = "GET"
    return asking


def _parts_of(page: Any) -> tuple[list[BaseForm], list[Any]] | None:
    """Its form and its formsets, unless it is a redirect or has nothing to edit."""
    context = getattr(page, "context_data", None) or {}
    if "adminform" in context:
        inlines = [each.formset for each in context["inline_admin_formsets"]]
        return [context["adminform"].form], inlines
    formset = getattr(context.get("cl"), "formset", None)
    return None if formset is None else ([], [formset])


def _key(formset: Any, row: object, name: str) -> str:
    return f"{formset.prefix} {row} {name}"


def _seal(forms: list[BaseForm], formsets: list[Any]) -> str:
    fields = {name: field for form in forms for name, field in edits.fields_of(form).items()}
    names = {}
    for formset in formsets:
        for row in formset.initial_forms:
            # To say which row it was, should it be removed.
            names[_key(formset, row.instance.pk, "")] = str(row.instance)
            fields |= {_key(formset, row.instance.pk, each.name): each for each in row}
    return edits.seal(fields, names)


def _sealed(request: HttpRequest, page: Any) -> HttpResponse:
    if parts := _parts_of(page):
        is_sent = (parts[0] or parts[1])[0].is_bound
        page.context_data[SEEN] = request.POST.get(SEEN) if is_sent else _seal(*parts)
    return page  # type: ignore[no-any-return]


def _brought_up_to_date(request: HttpRequest, page: Any) -> bool:
    """Put what was typed into a fresh page, and return whether saving it would undo anything."""
    forms, formsets = _parts_of(page) or ([], [])
    page.context_data[SEEN] = _seal(forms, formsets)
    old = _OldPage(request)
    changes = [change for form in forms for change in old.fill(form, "", "")]
    changes += [change for formset in formsets for change in old.fill_rows(formset)]
    if changes:
        advice = " ".join([edits.WHAT_NEXT, *edits.lost_files(request.FILES)])
        page.context_data["outdated"] = {"why": edits.OUTDATED, "changes": changes, "next": advice}
        page.status_code = 409
    return bool(changes)


class _OldPage:
    def __init__(self, request: HttpRequest) -> None:
        self.data, self.files = request.POST, request.FILES
        self.seen = edits.unseal(request.POST[SEEN])

    def _sent(self, form: BaseForm, sent_as: str, seen_as: str) -> list[Sent]:
        return [
            Sent.read(field, self.data, self.files, sent_as + name, self.seen.get(seen_as + name))
            for name, field in edits.fields_of(form).items()
        ]

    def fill(self, form: BaseForm, sent_as: str, seen_as: str) -> list[str]:
        """Return the changes that it would have undone."""
        sent = self._sent(form, sent_as, seen_as)
        changes = [edits.describe(each) for each in sent if each.undoes_a_change]
        for each in sent:
            if each.is_typed:
                _show(each.stored, each.value)
        return changes

    def fill_rows(self, formset: Any) -> Iterator[str]:
        kind, (old, new) = capfirst(formset.model._meta.verbose_name), self._rows(formset)
        stored = {str(row.instance.pk) for row in formset.initial_forms}
        for key in old.keys() - stored:
            yield f"{kind} “{self.seen.get(_key(formset, key, ''), key)}”: removed."
            sent = self._sent(formset.empty_form, old[key], _key(formset, key, ""))
            if any(each.is_typed for each in sent) and f"{old[key]}DELETE" not in self.data:
                new.append(old[key])
        if formset.extra:
            formset.extra = max(formset.extra, len(new))
            del formset.forms
        for row, sent_as in zip(formset.extra_forms, new, strict=False):
            self.fill(row, sent_as, _key(formset, None, ""))
        for row in formset.initial_forms:
            if sent_as := old.get(str(row.instance.pk), ""):
                changes = self.fill(row, sent_as, _key(formset, row.instance.pk, ""))
                yield from (f"{kind} “{row.instance}”. {change}" for change in changes)
            else:
                yield f"{kind} “{row.instance}”: added."

    def _rows(self, formset: Any) -> tuple[dict[str, str], list[str]]:
        """How the names of each row's fields begin: the stored rows' by key, and the new ones'."""
        pattern = re.compile(f"({re.escape(formset.prefix)}-[0-9]+-){formset.model._meta.pk.name}")
        matches = filter(None, map(pattern.fullmatch, self.data))
        rows = {match[1]: str(self.data[match[0]]) for match in matches}
        old = {key: start for start, key in rows.items() if key}
        return old, [start for start, key in rows.items() if not key]


def _show(field: BoundField, value: Any) -> None:
    field.initial = value
    # Or the next save would take what was typed for what is stored.
    field.field.show_hidden_initial = False
