"""The admin's Downloads. A script sends a file in parts, since a request may hold only 32 MB."""

import logging
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.defaultfilters import filesizeformat
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.admin.mixins import AutocompletingAdmin, admin_page
from crosshoc_site.foundation.database.faults import BucketError, refusal_for
from crosshoc_site.foundation.files.storage import part_bytes
from crosshoc_site.foundation.web.forms import NameField, problems_of
from crosshoc_site.foundation.web.refusals import BadInput, Refusal
from deck.models import Download
from deck.stock import downloads

logger = logging.getLogger(__name__)


class DownloadForm(forms.ModelForm[Download]):
    class Meta:
        field_classes = {"name": NameField}


class BeginningForm(DownloadForm):
    size = forms.IntegerField(min_value=1, max_value=2**50)
    modified = forms.IntegerField(min_value=-(2**50), max_value=2**50)


def _refused(error: Refusal | BucketError) -> HttpResponse:
    if not (refusal := error if isinstance(error, Refusal) else refusal_for(error)):
        raise error
    if refusal is not error:
        logger.error("An upload was refused", exc_info=error)
    return JsonResponse({"error": refusal.as_json()}, status=refusal.status)


@admin.register(Download)
class DownloadAdmin(EditingAdmin[Download], AutocompletingAdmin[Download]):
    form = DownloadForm
    fields = ["game", "name", "note"]
    autocomplete_fields = ["game"]
    list_display = ["name", "game", "note", "uploaded"]
    list_select_related = ["game"]
    search_fields = ["name", "game__title"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.part))
        return [
            path("<uuid:download_id>/<int:offset>/", view, name="deck_download_part"),
            *super().get_urls(),
        ]

    @admin.display(description="size", ordering="size")
    def uploaded(self, download: Download) -> str:
        size = filesizeformat(download.size)
        if download.is_complete:
            return size
        return f"{filesizeformat(download.received)} of {size}. Add the same file to go on."

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form_class = self.get_form(request, form=BeginningForm)
        if request.method == "POST":
            return self._begin(request, form_class(request.POST))
        form = form_class(initial=self.get_changeform_initial_data(request))
        fields, media = [form["game"], form["note"]], self.media + form.media
        context = {"title": "Add a download", "fields": fields, "media": media}
        return admin_page(request, "admin/deck/download.html", Download, context)

    def _begin(self, request: HttpRequest, form: Any) -> HttpResponse:
        try:
            if not form.is_valid():
                raise BadInput.in_fields(problems_of(form))
            download = downloads.begin(**form.cleaned_data)
            received = download.received
        except (Refusal, BucketError) as error:
            return _refused(error)
        self.log_addition(request, download, "Began the upload.")
        parts = reverse("admin:deck_download_part", args=[download.pk, 0]).removesuffix("0/")
        return JsonResponse(
            {"parts": parts, "partBytes": part_bytes(download.size), "received": received}
        )

    def part(self, request: HttpRequest, download_id: UUID, offset: int) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        download = get_object_or_404(Download, pk=download_id)
        try:
            received = downloads.receive(
                download, offset, int(request.META.get("CONTENT_LENGTH") or 0), request
            )
        except (Refusal, BucketError) as error:
            return _refused(error)
        return JsonResponse({"received": received})

    def save_model(self, request: HttpRequest, obj: Download, form: Any, change: bool) -> None:
        obj.save(update_fields=form.changed_data)

    def delete_model(self, request: HttpRequest, obj: Download) -> None:
        downloads.delete(Download.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Download]) -> None:
        downloads.delete(queryset)
