import os
import socket
import time
from datetime import timedelta

import pytest
from aiosmtpd.smtp import AuthResult
from django.utils import timezone
from django_tasks_db.models import DBTaskResult
from pytest_django.asserts import assertContains

from crosshoc_site.foundation.background import heartbeat
from crosshoc_site.foundation.notifications.mail import deliver
from crosshoc_site.operations.launch import mail_server as checking
from tests.mail_server import mail_server

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


def only_hunter2(server, session, envelope, mechanism, login):
    refusal = f"535 5.7.8 <b>{login.password.decode()}</b> is wrong"
    is_right = login.password == b"hunter2"
    return AuthResult(success=is_right, handled=False, message=None if is_right else refusal)


@pytest.mark.parametrize("site", ["https://games.example.test", "http://localhost:8000"])
def test_a_site_with_no_server_fails_even_if_it_prints_its_mail(configure, expect, site):
    configure(site=site)
    expect("Mail server", "Failed", "No mail server", "EMAIL_URL")


def test_it_signs_in_sends_nothing_and_never_shows_a_password(configure, expect, tls):
    with mail_server(tls_context=tls, authenticator=only_hunter2, auth_required=True) as box:
        configure(f"smtp+tls://shop:hunter2@127.0.0.1:{box.port}")
        assert "hunter2" not in expect("Mail server", "Passed", "the login", "over TLS")
        configure(f"smtp+tls://shop:hunter3@127.0.0.1:{box.port}")
        page = expect("Mail server", "Failed", "refused the name or password: 535")
        assert "hunter3" not in page
        assert "&lt;b&gt;…" in page
        configure(f"smtp+tls://shop:h%C3%BCnter@127.0.0.1:{box.port}")
        expect("Mail server", "Failed", "a character that")
        configure(f"smtp+tls://127.0.0.1:{box.port}")
        expect("Mail server", "Failed", "wants TLS or a login")
    assert box.mail == []


def test_each_trouble_with_tls_is_named(configure, expect, tls, monkeypatch):
    with mail_server() as box:
        configure(box.url)
        expect("Mail server", "Passed", "without encryption")
        configure(f"smtp+tls://127.0.0.1:{box.port}")
        expect("Mail server", "Failed", "does not offer", "STARTTLS")
        configure(f"smtps://127.0.0.1:{box.port}")
        expect("Mail server", "Failed", "does not speak TLS")
    monkeypatch.delenv("SSL_CERT_FILE")
    with mail_server(ssl_context=tls) as box:
        configure(f"smtps://127.0.0.1:{box.port}")
        expect("Mail server", "Failed", "certificate that is not trusted")


def test_a_closed_port_and_a_silent_server_fail(configure, expect, closed_port, monkeypatch):
    configure(f"smtp://127.0.0.1:{closed_port}")
    expect("Mail server", "Failed", "cannot be reached: Connection refused")
    monkeypatch.setattr(checking, "TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        configure(f"smtp://127.0.0.1:{silent.getsockname()[1]}")
        expect("Mail server", "Failed", "timed out")


def test_a_server_may_refuse_the_sender_for_good_or_for_now(configure, expect):
    with mail_server() as box:
        configure(box.url)
        box.answers_to_sender = ["553 Not your address", "451 Busy"]
        expect("Mail server", "Failed", "553 Not your address", "CROSSHOC_FROM_EMAIL")
        expect("Mail server", "Could not tell", "451 Busy")


def test_the_test_mail_goes_to_the_owner_or_says_why_not(configure, staff, staff_client):
    def press():
        return staff_client.post("/admin/launch/", follow=True)

    configure()
    assertContains(press(), '<li class="error">No mail server is set')
    with mail_server() as box:
        configure(box.url)
        box.answers = ["550 No such mailbox"]
        assertContains(press(), "refused your address: 550 No such mailbox")
        assertContains(press(), f"took a mail for {staff.email}")
        assert [mail["To"] for mail in box.mail] == [staff.email]
        type(staff).objects.update(email="")
        assertContains(press(), "Your account has no mail address")


def test_the_sender_has_to_be_a_real_address(expect, settings):
    for unreal in (settings.DEFAULT_FROM_EMAIL, "Attic", "a@example.org", "a@mail.example.com"):
        settings.DEFAULT_FROM_EMAIL = unreal
        expect("Sender", "Failed", unreal)
    settings.DEFAULT_FROM_EMAIL = "Attic <desk@attic.games>"
    expect("Sender", "Passed")


@pytest.mark.both_databases
def test_the_worker_has_to_run_and_keep_up(expect, settings, clock):
    def beat():
        heartbeat.beat(heartbeat.MAIL_WORKER)
        os.utime(settings.DATA_DIR / heartbeat.MAIL_WORKER, (time.time(), time.time()))

    expect("Mail worker", "Failed", "No worker")
    deliver.using(run_after=timezone.now() + timedelta(minutes=10)).enqueue({})
    beat()
    clock.shift(timedelta(minutes=11))
    expect("Mail worker", "Failed", "No worker")
    beat()
    expect("Mail worker", "Passed")
    clock.shift(timedelta(minutes=5))
    beat()
    expect("Mail worker", "Failed", "waited over 5 minutes: 1")


def test_failed_mail_is_counted(expect):
    deliver.enqueue({"to": ["ada@example.org"], "subject": "Hello"})
    expect("Failed mail", "Passed")
    DBTaskResult.objects.get().set_failed(OSError("Refused"))
    expect("Failed mail", "Failed", "delivered: 1")
