"""Importing from the browser: upload, preview, correct, run, and download the problems."""

from typing import Any, cast

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django_htmx.http import HttpResponseClientRefresh

from catalog.admin.import_forms import ReadingForm, UploadForm
from catalog.importing import jobs
from catalog.importing.report import Report
from catalog.models import ImportJob, Stage
from crosshoc_site.accounts.models import User
from crosshoc_site.common.admin import admin_page
from crosshoc_site.common.spreadsheets import download, write_csv

PROBLEMS_SHOWN = 20


@admin.register(ImportJob)
class ImportAdmin(admin.ModelAdmin[ImportJob]):
    list_display = ["file_name", "stage", "uploaded_by", "created_at"]
    list_select_related = ["uploaded_by"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ImportJob]:
        return super().get_queryset(request).defer("data", "report")

    def get_urls(self) -> list[URLPattern]:
        problems = self.admin_site.admin_view(self.problems)
        return [
            path("<object_id>/problems.csv", problems, name="import_problems"),
            *super().get_urls(),
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(
            ["catalog.add_importjob", "catalog.add_game", "catalog.change_game"]
        )

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
        if form.is_valid():
            file = form.cleaned_data["file"]
            job = jobs.upload(file.name, file.read(), cast(User, request.user))
            return redirect("admin:catalog_importjob_change", job.pk)
        context = {"title": "Import games", "form": form}
        return admin_page(request, "admin/catalog/importjob/upload.html", ImportJob, context)

    def _job(self, request: HttpRequest, object_id: str) -> ImportJob:
        may_go_on = (
            self.has_add_permission if request.method == "POST" else self.has_view_permission
        )
        if not may_go_on(request):
            raise PermissionDenied
        if not (job := self.get_object(request, object_id)):
            raise Http404
        return job

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        job = self._job(request, object_id)
        context: dict[str, Any] = {"title": f"Import {job}", "job": job}
        if job.is_busy:
            return admin_page(request, "admin/catalog/importjob/progress.html", ImportJob, context)
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        report = Report.from_json(job.report)
        form = ReadingForm(job, report, request.POST if request.method == "POST" else None)
        if form.is_valid():
            self._start(request, job, form)
            return redirect(request.path)
        context |= {"form": form, "report": report, "problems": report.problems[:PROBLEMS_SHOWN]}
        return admin_page(request, "admin/catalog/importjob/job.html", ImportJob, context)

    def _start(self, request: HttpRequest, job: ImportJob, form: ReadingForm) -> None:
        """Nothing is imported in a way that has not been previewed."""
        was_previewed = job.stage == Stage.PREVIEWED or not job.is_preview
        for_real = "import" in request.POST and was_previewed and not form.reads_differently
        if "import" in request.POST and not for_real:
            messages.info(request, "You changed how the file is read, so check this preview first.")
        jobs.start(job, form.options, for_real=for_real)
        if for_real:
            self.log_change(request, job, "Imported.")

    def problems(self, request: HttpRequest, object_id: str) -> HttpResponseBase:
        report = Report.from_json(self._job(request, object_id).report)
        rows = [(report.unit, "Problem"), *((each.line, each.reason) for each in report.problems)]
        return download("problems.csv", lambda file: write_csv(file, rows))
