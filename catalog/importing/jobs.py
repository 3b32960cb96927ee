"""Imports that staff start in the browser, which a worker of their own carries out."""

from dataclasses import asdict, replace
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django_tasks import task

from catalog.importing.importer import Options, import_games, source_name
from catalog.importing.report import Interrupted, Refused, Report
from catalog.models import ImportJob, Stage
from catalog.models.imports import SILENT_WHEN_DEAD
from crosshoc_site.accounts.models import User

KEPT_FOR = timedelta(days=30)
INTERRUPTED = "This was interrupted. What it had imported is safe; run it again to finish."


@transaction.atomic
def upload(file_name: str, data: bytes, user: User) -> ImportJob:
    """Nothing is imported until staff have seen the preview."""
    options = Options(source_name(None, file_name), dry_run=True)
    job = ImportJob.objects.create(
        file_name=file_name, data=data, uploaded_by=user, options=asdict(options)
    )
    run.enqueue(job.pk)
    return job


@transaction.atomic
def start(job: ImportJob, options: Options, *, for_real: bool) -> None:
    """A second click, while the first is being dealt with, does nothing."""
    idle = ImportJob.objects.filter(pk=job.pk).exclude(stage__in=[Stage.QUEUED, Stage.RUNNING])
    chosen = asdict(replace(options, dry_run=not for_real))
    if idle.update(stage=Stage.QUEUED, options=chosen, games_done=0, games_in_all=0, obstacle=""):
        run.enqueue(job.pk)


@task(queue_name="imports")
def run(job_id: int) -> None:
    def note(**facts: Any) -> int:
        return ImportJob.objects.filter(pk=job_id).update(heard_at=timezone.now(), **facts)

    waiting = ImportJob.objects.filter(pk=job_id, stage=Stage.QUEUED)
    if not waiting.update(stage=Stage.RUNNING, heard_at=timezone.now()):
        return
    job, report = ImportJob.objects.get(pk=job_id), Report()
    stage, obstacle = Stage.STOPPED, INTERRUPTED
    try:
        import_games(
            bytes(job.data),
            Options(**job.options),
            lambda done, total: note(games_done=done, games_in_all=total),
            report,
        )
        stage, obstacle = Stage.PREVIEWED if job.is_preview else Stage.DONE, ""
    except Refused as refusal:
        obstacle = f"{refusal.reason} Nothing was changed."
    except Interrupted as interruption:
        obstacle = str(interruption)
    finally:
        note(stage=stage, obstacle=_storable(obstacle), report=_storable(asdict(report)))


def _storable(value: Any) -> Any:
    """A report quotes the file, which may hold characters that PostgreSQL refuses."""
    if isinstance(value, dict):
        return {_storable(key): _storable(each) for key, each in value.items()}
    if isinstance(value, list):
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
