"""Runs an import as an `ImportJob`: in a worker for the admin, or directly for the command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.utils import timezone
from django_tasks import task

from catalog.importing import undoing
from catalog.importing.importer import Options, import_games, source_name
from catalog.importing.report import ImportReport, Interrupted, Refused
from catalog.models import ImportJob, Stage
from catalog.models.imports import SILENT_WHEN_DEAD
from crosshoc_site.foundation.accounts.models import User

KEPT_FOR = timedelta(days=30)
INTERRUPTED = "This was interrupted. What it had done is safe; run it again to finish."

OnProgress = Callable[[int, int], object]


@transaction.atomic
def upload(file_name: str, data: bytes, user: User, options: Options | None = None) -> ImportJob:
    """Nothing is imported until staff have seen the preview."""
    options = options or Options(source_name(None, file_name), is_source_a_file_name=True)
    job = _job_for(file_name, data, replace(options, dry_run=True))
    job.data, job.uploaded_by = data, user
    job.save()
    run.enqueue(job.pk)
    return job


def _job_for(file_name: str, data: bytes, options: Options) -> ImportJob:
    digest = sha256(data).hexdigest()
    return ImportJob(file_name=file_name, digest=digest, options=_storable(asdict(options)))


def start(job: ImportJob, options: Options, *, for_real: bool) -> None:
    _enqueue(job, options=asdict(replace(options, dry_run=not for_real)))


def start_undoing(job: ImportJob) -> None:
    _enqueue(job, undoing={})


def try_again(job: ImportJob) -> None:
    _enqueue(job)


@transaction.atomic
def _enqueue(job: ImportJob, **facts: Any) -> None:
    """A second click, while the first is being dealt with, does nothing."""
    idle = ImportJob.objects.filter(pk=job.pk).exclude(stage__in=[Stage.QUEUED, Stage.RUNNING])
    afresh = {"games_done": 0, "games_in_all": 0, "obstacle": "", "heard_at": timezone.now()}
    if idle.update(stage=Stage.QUEUED, **afresh, **facts):
        run.enqueue(job.pk)


@task(queue_name="imports")
def run(job_id: int) -> None:
    # A failed job's task has failed too, and may be retried from the list of tasks.
    waiting = ImportJob.objects.filter(pk=job_id, stage__in=[Stage.QUEUED, Stage.FAILED])
    if not waiting.update(stage=Stage.RUNNING, heard_at=timezone.now()):
        return
    job = ImportJob.objects.get(pk=job_id)

    def on_progress(done: int, total: int) -> None:
        _note(job, games_done=done, games_in_all=total)

    with suppress(Refused, Interrupted), _noting_obstacles(job):
        if job.is_being_undone:
            _note(job, stage=Stage.UNDONE, undoing=asdict(undoing.undo(job, on_progress)))
        else:
            _import(job, bytes(job.data), on_progress)


def run_now(file_name: str, data: bytes, options: Options, on_progress: OnProgress) -> ImportReport:
    """For the command. A dry run and a refused file leave no record."""

    def still_running(done: int, total: int) -> None:
        _note(job, stage=Stage.RUNNING, games_done=done, games_in_all=total)
        on_progress(done, total)

    job = _job_for(_storable(file_name), data, options)
    job.stage, job.is_by_command = Stage.RUNNING, True
    if not options.dry_run:
        job.save()
    try:
        with _noting_obstacles(job):
            return _import(job, data, still_running)
    except Refused:
        if job.pk:
            job.delete()
        raise


def _note(job: ImportJob, **facts: Any) -> None:
    if job.pk:
        ImportJob.objects.filter(pk=job.pk).update(heard_at=timezone.now(), **_storable(facts))


@contextmanager
def _noting_obstacles(job: ImportJob) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        _note(job, stage=Stage.STOPPED, obstacle=f"{refusal.reason} Nothing was changed.")
        raise
    except Interrupted as interruption:
        _note(job, stage=Stage.STOPPED, obstacle=str(interruption))
        raise
    except Exception as error:
        reason = f"{type(error).__name__}: {error}".rstrip(": .")[:500]
        _note(job, stage=Stage.FAILED, obstacle=f"This failed with {reason}.")
        raise
    except BaseException:
        _note(job, stage=Stage.STOPPED, obstacle=INTERRUPTED)
        raise


def _import(job: ImportJob, data: bytes, on_progress: OnProgress) -> ImportReport:
    options, report, earlier = Options(**job.options), ImportReport(), _last_report_of_its_file(job)
    if earlier.source and options.is_source_a_file_name:
        options = replace(options, source=earlier.source, is_source_a_file_name=False)
    try:
        import_games(data, options, on_progress, report, job.pk)
        was = earlier.columns.get("title")
        if was and was != report.columns["title"] and report.added:
            report.warnings.append(
                f"This file was imported before with its titles from {was[0]!r}. Undo that under "
                "Imports in the admin, or its games are there twice."
            )
    finally:
        _note(job, report=asdict(report))
    _note(job, stage=Stage.PREVIEWED if job.is_preview else Stage.DONE, obstacle="")
    return report


def _last_report_of_its_file(job: ImportJob) -> ImportReport:
    done = ImportJob.objects.filter(stage=Stage.DONE, file_name=job.file_name, digest=job.digest)
    reports = done.exclude(digest="").values_list("report", flat=True)
    return ImportReport.from_json(reports.first() or {})


def _storable(value: Any) -> Any:
    """A report quotes the file, which may hold characters that PostgreSQL refuses."""
    if isinstance(value, dict):
        return {_storable(key): _storable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_storable, value))
    if isinstance(value, str):
        return value.replace("\0", "").encode(errors="replace").decode()
    return value


def tidy_jobs() -> None:
    """A dead import is not restarted by itself, in case the file is what killed its worker."""
    now = timezone.now()
    silent = ImportJob.objects.filter(stage=Stage.RUNNING, heard_at__lt=now - SILENT_WHEN_DEAD)
    silent.update(stage=Stage.STOPPED, obstacle=INTERRUPTED)
    ImportJob.objects.filter(heard_at__lt=now - KEPT_FOR).delete()
