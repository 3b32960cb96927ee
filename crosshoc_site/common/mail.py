"""Mail is queued in the sender's transaction and delivered by the task worker."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.utils import timezone
from django_tasks import task

logger = logging.getLogger(__name__)

RETRY_AFTER_MINUTES = (1, 10, 60)


class QueueBackend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            deliver.enqueue(_as_json(message))
        return len(email_messages)


def _as_json(message: EmailMessage) -> dict[str, Any]:
    if message.attachments:
        raise ValueError("Queued mail cannot carry attachments.")
    return {
        "subject": str(message.subject),
        "body": str(message.body),
        "from_email": message.from_email,
        "to": message.to,
        "cc": message.cc,
        "bcc": message.bcc,
        "reply_to": message.reply_to,
        "headers": message.extra_headers,
        "alternatives": [list(part) for part in getattr(message, "alternatives", [])],
    }


@task
def deliver(message: dict[str, Any], attempt: int = 0) -> None:
    connection = get_connection(settings.EMAIL_DELIVERY_BACKEND)
    try:
        EmailMultiAlternatives(**message, connection=connection).send()
    except OSError as error:
        if attempt == len(RETRY_AFTER_MINUTES):
            raise
        logger.warning("Mail was not delivered and will be tried again: %s", error)
        later = timezone.now() + timedelta(minutes=RETRY_AFTER_MINUTES[attempt])
        deliver.using(run_after=later).enqueue(message, attempt + 1)
