"""What becomes of mail and imports that fail."""

from subprocess import PIPE, Popen

import pytest
from django.contrib.auth.models import Permission
from django.core.mail import send_mail
from django_tasks_db.models import DBTaskResult
from pytest_django.asserts import assertContains, assertNotContains

from catalog.importing import jobs
from catalog.models import Game, ImportJob, Stage
from crosshoc_site.foundation.background.heartbeat import MAIL_WORKER
from crosshoc_site.foundation.notifications.mail import forget_mail_to
from tests.processes import eventually
from tests.servers import new_site

pytestmark = pytest.mark.usefixtures("clock")

FROM_ANOTHER_MACHINE = """
from django.conf import settings
from crosshoc_site.foundation.background import heartbeat
settings.DATA_DIR /= "elsewhere"
answer = heartbeat.is_running(heartbeat.MAIL_WORKER)
"""
TASKS = "/admin/django_tasks_database/dbtaskresult/"


def work():
    """As the worker does, which cannot run inside a test's transaction."""
    for stored in DBTaskResult.objects.ready():
        try:
            stored.set_successful(stored.task.call(*stored.args_kwargs["args"]))
        except Exception as error:
            stored.set_failed(error)


def act(client, action):
    chosen = list(DBTaskResult.objects.values_list("pk", flat=True))
    return client.post(TASKS, {"action": action, "_selected_action": chosen}, follow=True)


@pytest.fixture
def failed_mail(db, settings):
    settings.EMAIL_BACKEND = "crosshoc_site.foundation.notifications.mail.QueueBackend"
    settings.EMAIL_DELIVERY_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
    send_mail("Your <b>password", "Open /hush", None, ["Ada@example.org"])
    settings.EMAIL_IS_SET_UP = False
    work()
    settings.EMAIL_IS_SET_UP = True
    return DBTaskResult.objects.failed().get()


def test_staff_find_failed_mail_with_its_reason_and_never_its_text(failed_mail, staff_client):
    tile = f'href="{TASKS}?status__exact=FAILED" class="waiting"><b>1</b>'
    assertContains(staff_client.get("/admin/"), tile)
    for address in (f"{TASKS}?status__exact=FAILED", f"{TASKS}{failed_mail.pk}/change/"):
        page = staff_client.get(address)
        assertContains(page, "Mail to Ada@example.org: Your &lt;b&gt;password")
        assertContains(page, "Mail is not set up")
        assertNotContains(page, "hush")


def test_the_text_of_a_mail_cannot_be_guessed_by_filtering(failed_mail, staff_client):
    assert staff_client.get(TASKS, {"args_kwargs__icontains": "hush"}).status_code == 400


def test_mail_that_is_tried_again_goes_once(failed_mail, staff_client, mailoutbox):
    for count in (1, 0):
        assertContains(act(staff_client, "retry"), f"Queued again: {count}")
        work()
    assert [mail.body for mail in mailoutbox] == ["Open /hush"]


def test_only_failed_tasks_are_given_up(failed_mail, staff_client):
    send_mail("Waiting", "", None, ["ada@example.org"])
    act(staff_client, "dismiss")
    assert DBTaskResult.objects.get().status == "READY"


def test_a_right_to_look_is_no_right_to_retry(failed_mail, member, member_client):
    member.is_staff = True
    member.save()
    member.user_permissions.add(Permission.objects.get(codename="view_dbtaskresult"))
    assertContains(act(member_client, "retry"), "Mail to Ada")
    assert DBTaskResult.objects.failed().exists()


def test_a_failed_import_is_found_and_finished(staff, staff_client, monkeypatch):
    jobs.upload("games.csv", b"title\nMoss\n", staff)
    work()
    job = ImportJob.objects.get()
    jobs.start(job, jobs.Options(**job.options), for_real=True)
    with monkeypatch.context() as broken:
        broken.setattr(jobs, "import_games", lambda *_: {}["shelf"])
        work()
    assertContains(staff_client.get("/admin/"), "<b>1</b>Unfinished imports")
    assertContains(
        staff_client.get("/admin/catalog/importjob/?stage__in=stopped,failed"), "games.csv"
    )
    for words in ("Import of games.csv", "KeyError: &#x27;shelf&#x27;"):
        assertContains(staff_client.get(TASKS), words)
    act(staff_client, "retry")
    work()
    assert (ImportJob.objects.get().stage, Game.objects.get().title) == (Stage.DONE, "Moss")


def test_mail_to_a_deleted_account_is_forgotten(failed_mail):
    send_mail("Waiting", "", None, ["ada@example.org"])
    send_mail("Another's", "", None, ["nada@example.org"])
    forget_mail_to(["ADA@example.org"])
    assert DBTaskResult.objects.get().args_kwargs["args"][0]["subject"] == "Another's"


ONE_FAILS = """
from django.core.mail import send_mail
from django.core.management import call_command
send_mail("Sent", "", None, ["ada@example.org"])
send_mail("Two\\nlines", "hush", None, ["ada@example.org"])
call_command("work", "--until-empty")
"""


def test_the_worker_logs_a_failure_and_nothing_else(tmp_path):
    with new_site(tmp_path) as site:
        log = site.python(ONE_FAILS).stderr
    assert (log.count("Task id="), "BadHeaderError" in log, "hush" in log) == (1, True, False)


@pytest.mark.slow
def test_the_mail_worker_shows_that_it_runs(tmp_path):
    with new_site(tmp_path) as site:
        command = [*site.program, "work", "--queue", "default", "--until-input-ends"]
        with Popen(command, env=site.environment, stdin=PIPE):
            eventually((site.data / MAIL_WORKER).exists)
            if "REDIS_URL" in site.environment:
                assert site.shell.run(FROM_ANOTHER_MACHINE)
