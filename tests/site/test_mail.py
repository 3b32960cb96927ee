from datetime import timedelta

import pytest
from django.core.mail import send_mail
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from crosshoc_site.common.task_upkeep import tidy_tasks

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]


@pytest.fixture
def queued(settings):
    settings.EMAIL_BACKEND = "crosshoc_site.common.mail.QueueBackend"
    send_mail("Hello", "Text", None, ["member@example.org"], html_message="<p>Text</p>")
    return DBTaskResult.objects.get()


def run(stored):
    stored.task.call(*stored.args_kwargs["args"], **stored.args_kwargs["kwargs"])


def test_mail_waits_in_the_queue_until_the_worker_sends_it(queued, settings, mailoutbox):
    settings.EMAIL_DELIVERY_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
    assert mailoutbox == []
    run(queued)
    assert (mailoutbox[0].subject, mailoutbox[0].alternatives[0][0]) == ("Hello", "<p>Text</p>")


def test_mail_is_tried_again_when_its_server_is_down(queued, settings, closed_port):
    settings.EMAIL_DELIVERY_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", closed_port
    run(queued)
    retry = DBTaskResult.objects.exclude(pk=queued.pk).get()
    assert retry.run_after == timezone.now() + timedelta(minutes=1)


def test_a_killed_workers_task_is_queued_again_and_a_sent_one_forgotten(queued, clock):
    queued.claim("killed")
    tidy_tasks()
    assert not DBTaskResult.objects.ready().exists()
    clock.shift(601)
    tidy_tasks()
    DBTaskResult.objects.ready().get().set_successful(None)
    tidy_tasks()
    assert not DBTaskResult.objects.exists()
