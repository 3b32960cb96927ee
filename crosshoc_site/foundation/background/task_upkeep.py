from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from crosshoc_site.foundation.notifications.mail import deliver

STALE_AFTER = timedelta(minutes=10)
KEEP_FAILED_FOR = timedelta(days=14)


def tidy_tasks() -> None:
    """Queue again what a killed worker left running, and forget what is done.

    Finished tasks go at once, because queued mail can hold a password reset link.
    """
    now, tasks = timezone.now(), DBTaskResult.objects
    tasks.running().filter(started_at__lt=now - STALE_AFTER).update(status=TaskResultStatus.READY)
    tasks.successful().delete()
    tasks.failed().filter(finished_at__lt=now - KEEP_FAILED_FOR).delete()


def mail_in(task: DBTaskResult[Any, Any]) -> dict[str, Any] | None:
    if task.task_path != deliver.module_path:
        return None
    message: dict[str, Any] = task.args_kwargs["args"][0]
    return message


def forget_mail_to(addresses: Iterable[str]) -> None:
    """For an account that is being deleted. A mail that a worker is sending just now is left."""
    theirs = {address.lower() for address in addresses}
    for task in DBTaskResult.objects.exclude(status=TaskResultStatus.RUNNING).iterator():
        if (mail := mail_in(task)) and theirs & {address.lower() for address in mail["to"]}:
            task.delete()
