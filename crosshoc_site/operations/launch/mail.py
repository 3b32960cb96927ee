"""What mail needs besides a server: a real sender, and a worker that gets it out."""

import re
from datetime import timedelta
from email.utils import parseaddr
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from crosshoc_site.foundation.background import heartbeat
from crosshoc_site.foundation.notifications.mail import deliver
from crosshoc_site.operations.launch.results import Link, Result, failed, passed

OVERDUE_MINUTES = 5
RESERVED_DOMAIN = re.compile(r"[@.](example\.(com|net|org)|example|invalid|local|localhost|test)$")


def sender() -> Result:
    address = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].lower()
    if not re.fullmatch(r"[^@]+@[^@]+\.[^@]+", address) or RESERVED_DOMAIN.search(address):
        return failed(
            f"Mail comes from `{settings.DEFAULT_FROM_EMAIL}`, which is not a real address.",
            "Set `CROSSHOC_FROM_EMAIL` to `Your shop <shop@your-domain>`, and restart the site.",
        )
    return passed(f"Mail comes from `{settings.DEFAULT_FROM_EMAIL}`.")


def worker() -> Result:
    if not heartbeat.is_running(heartbeat.MAIL_WORKER):
        return failed(
            "No worker is running, so mail stays in the queue.",
            "Run `crosshoc work --queue default` with this site's settings, or serve without "
            "`--no-tasks`. With compose, run `docker compose up --detach worker`.",
        )
    long_ago = timezone.now() - timedelta(minutes=OVERDUE_MINUTES)
    # A mail that was put off is not late until its own time has passed.
    was_put_off = Q(run_after__range=(long_ago, timezone.now()))
    late = DBTaskResult.objects.ready().filter(enqueued_at__lt=long_ago).exclude(was_put_off)
    if count := _count_mail(late):
        return failed(
            f"A worker is running, but mail has waited over {OVERDUE_MINUTES} minutes: {count:,}.",
            "Read the worker's log, check that it has this site's `DATABASE_URL`, and restart it.",
            _tasks("Waiting mail", "READY"),
        )
    return passed("A worker is running, and no mail is overdue.")


def failures() -> Result:
    if count := _count_mail(DBTaskResult.objects.failed()):
        return failed(
            f"Mail that could not be delivered: {count:,}.",
            "The list gives each one's reason. Mend that, and try them again or give up on them.",
            _tasks("Failed mail", "FAILED"),
        )
    return passed("No failed mail is waiting.")


def _count_mail(tasks: QuerySet[Any]) -> int:
    return tasks.filter(task_path=deliver.module_path).count()


def _tasks(label: str, status: str) -> Link:
    address = reverse("admin:django_tasks_database_dbtaskresult_changelist")
    return Link(label, f"{address}?status__exact={status}")
