from datetime import timedelta

from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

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
