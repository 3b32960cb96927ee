"""Importing from the browser: upload, preview, correct, run, and undo."""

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
from catalog.importing import jobs, undoing
from catalog.importing.report import ImportReport
from catalog.models import ImportJob, Stage
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.admin.mixins import Waiting, admin_page
from crosshoc_site.foundation.files.spreadsheets import download, write_csv

PROBLEMS_SHOWN = 20
PAGE = "admin:catalog_importjob_change"
TO_UNDO = ["catalog.change_importjob", "catalog.change_game", "catalog.delete_game"]


@admin.register(ImportJob)
class ImportAdmin(admin.ModelAdmin[ImportJob]):
    waiting = [
        Waiting(
            "Unfinished imports",
            "?stage__in=stopped,failed",
            stage__in=[Stage.STOPPED, Stage.FAILED],
        )
    ]
    list_display = ["file_name", "stage", "started_by", "created_at"]
    list_filter = ["stage"]
    list_select_related = ["uploaded_by"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ImportJob]:
        return super().get_queryset(request).defer("data", "report")

    @admin.display(ordering="uploaded_by")
    def started_by(self, job: ImportJob) -> User | str | None:
        return "The import_games command" if job.is_by_command else job.uploaded_by

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list what it did to every game."""
        records = [f"The record of {job}. Its games stay, and it cannot be undone." for job in objs]
        return records, {"imports": len(records)}, set(), []

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("<object_id>/problems.csv", guarded(self.problems), name="import_problems"),
            path("<object_id>/undo/", guarded(self.undo), name="import_undo"),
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
            return redirect(PAGE, job.pk)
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
        if "again" in request.POST and job.has_halted:
            return self._try_again(request, job)
        report = ImportReport.from_json(job.report)
        form = ReadingForm(job, report, request.POST if request.method == "POST" else None)
        if form.is_valid() and not job.is_by_command:
            return redirect(PAGE, self._start(request, job, form).pk)
        context |= {"form": form, "report": report, "problems": report.problems[:PROBLEMS_SHOWN]}
        context["can_be_undone"] = request.user.has_perms(TO_UNDO) and job.changes.exists()
        return admin_page(request, "admin/catalog/importjob/job.html", ImportJob, context)

    def _try_again(self, request: HttpRequest, job: ImportJob) -> HttpResponse:
        if job.is_being_undone:
            return redirect("admin:import_undo", job.pk)
        if not job.is_by_command:
            jobs.try_again(job)
        return redirect(PAGE, job.pk)

    def _start(self, request: HttpRequest, job: ImportJob, form: ReadingForm) -> ImportJob:
        """Nothing is imported in a way that has not been previewed."""
        if not job.is_preview:
            if "import" in request.POST:
                return job
            # What it did stays on record, so another reading is an import of its own.
            user = cast(User, request.user)
            return jobs.upload(job.file_name, bytes(job.data), user, form.options)
        was_previewed = job.stage == Stage.PREVIEWED and not form.reads_differently
        for_real = "import" in request.POST and was_previewed
        if "import" in request.POST and not for_real:
            messages.info(request, "You changed how the file is read, so check this preview first.")
        jobs.start(job, form.options, for_real=for_real)
        if for_real:
            self.log_change(request, job, "Imported.")
        return job

    def undo(self, request: HttpRequest, object_id: str) -> HttpResponse:
        if not request.user.has_perms(TO_UNDO):
            raise PermissionDenied
        job = self._job(request, object_id)
        can_be_undone = not job.is_busy and job.changes.exists()
        if request.method != "POST":
            outcome = undoing.preview(job) if can_be_undone else None
            context = {"title": f"Undo the import of {job}", "job": job, "outcome": outcome}
            return admin_page(request, "admin/catalog/importjob/undo.html", ImportJob, context)
        if can_be_undone:
            jobs.start_undoing(job)
            self.log_change(request, job, "Undone.")
        return redirect(PAGE, job.pk)

    def problems(self, request: HttpRequest, object_id: str) -> HttpResponseBase:
        report = ImportReport.from_json(self._job(request, object_id).report)
        rows = [(report.unit, "Problem"), *((each.line, each.reason) for each in report.problems)]
        return download("problems.csv", lambda file: write_csv(file, rows))
