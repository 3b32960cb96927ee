import runpy
import socket
import ssl
from datetime import timedelta
from smtplib import SMTPRecipientsRefused, SMTPServerDisconnected

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import send_mail
from django.utils import timezone
from django_tasks_db.models import DBTaskResult
from pytest_django.asserts import assertContains, assertNotContains

from crosshoc_site.foundation.background.task_upkeep import tidy_tasks
from tests.mail_server import mail_server

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("db", "clock")]


@pytest.fixture
def configure(settings, monkeypatch):
    """Take the mail settings that this environment gives."""

    def configure(url="", site="https://games.example.test"):
        monkeypatch.setenv("EMAIL_URL", url)
        monkeypatch.setenv("CROSSHOC_SITE_URL", site)
        for name, value in runpy.run_path(
            settings.ASSETS_DIR / "crosshoc_site/settings.py"
        ).items():
            if name.startswith("EMAIL_"):
                setattr(settings, name, value)

    return configure


def queue(to="member@example.org"):
    send_mail("Hello", "Text", None, [to], html_message="<p>Text</p>")
    return DBTaskResult.objects.latest("enqueued_at")


@pytest.fixture
def queued(configure):
    configure()
    return queue()


def work():
    while stored := DBTaskResult.objects.ready().first():
        stored.set_successful(None)
        stored.task.call(*stored.args_kwargs["args"], **stored.args_kwargs["kwargs"])


def waiting():
    return [task.run_after - timezone.now() for task in DBTaskResult.objects.filter(status="READY")]


@pytest.fixture
def tls(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return context


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize(("scheme", "how"), [("smtps", "ssl_context"), ("smtp+tls", "tls_context")])
def test_mail_waits_for_the_worker_and_goes_over_tls_in_the_sites_name(configure, tls, scheme, how):
    login = {"authenticator": lambda *given: AuthResult(success=True, auth_data=given[-1])}
    with mail_server(**{how: tls}, **login, auth_require_tls=how == "tls_context") as box:
        configure(f"{scheme}://shop%40example.org:a+b%2Fc@127.0.0.1:{box.port}")
        queue()
        assert box.mail == []
        work()
    [mail], [session] = box.mail, box.sessions
    assert (session.host_name, *session.auth_data) == (
        "games.example.test",
        b"shop@example.org",
        b"a+b/c",
    )
    assert mail["Message-ID"].endswith("@games.example.test>")
    assert mail.get_body(["html"]).get_content().strip() == "<p>Text</p>"


def test_a_server_with_an_unknown_certificate_is_sent_nothing(configure, tls, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    with mail_server(ssl_context=tls) as box:
        configure(f"smtps://127.0.0.1:{box.port}")
        queue()
        with pytest.raises(ssl.SSLCertVerificationError):
            work()


@pytest.mark.parametrize(
    ("url", "port", "at_once", "after_greeting"),
    [
        ("smtps://h", 465, True, False),
        ("smtps://h:587", 587, False, True),
        ("smtp+tls://h", 587, False, True),
        ("smtp+tls://h:465", 465, True, False),
        ("smtp://h", 25, False, False),
    ],
)
def test_the_port_and_the_kind_of_tls(configure, settings, url, port, at_once, after_greeting):
    configure(url)
    found = settings.EMAIL_PORT, settings.EMAIL_USE_SSL, settings.EMAIL_USE_TLS
    assert found == (port, at_once, after_greeting)


def test_try_later_is_tried_later_and_a_refusal_fails_at_once(configure, clock):
    with mail_server() as box:
        configure(box.url)
        box.answers = ["451 Later", "451 Later", "550 No such mailbox"]
        queue()
        for minutes in (1, 10):
            work()
            assert waiting() == [timedelta(minutes=minutes)]
            clock.shift(60 * minutes)
        with pytest.raises(SMTPRecipientsRefused, match="No such mailbox"):
            work()
    assert waiting() == []


@pytest.fixture
def hanging(configure, settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        configure(f"smtp://127.0.0.1:{listener.getsockname()[1]}")
        settings.EMAIL_TIMEOUT = 0.05
        yield


def test_a_hanging_server_is_waited_for_once_and_mail_follows_its_return(
    hanging, configure, clock, caplog
):
    for number in range(20):
        queue(f"m{number}@example.org")
    for _ in range(5):
        work()
        clock.shift(31)
    assert caplog.text.count("will be tried again") == 5
    with mail_server() as box:
        configure(box.url)
        work()
    assert len({mail["To"] for mail in box.mail}) == len(box.mail) == 20


def test_staff_see_mail_that_was_put_off_as_waiting_and_not_as_sent(hanging, admin_client):
    queue()
    work()
    page = admin_client.get("/admin/django_tasks_database/dbtaskresult/")
    assertContains(page, "<b>Ready</b>", count=1)
    assertNotContains(page, "Successful")


def test_mail_is_given_up_after_an_hour_of_silence(hanging, clock):
    queue()
    work()
    clock.shift(3601)
    with pytest.raises(SMTPServerDisconnected, match="timed out"):
        work()
    assert waiting() == []


@pytest.mark.parametrize("site", ["http://localhost:8000", "http://127.0.0.1", "http://[::1]:81"])
def test_a_loopback_site_prints_its_mail(configure, capsys, site):
    configure(site=site)
    queue()
    work()
    assert "To: member@example.org" in capsys.readouterr().out


@pytest.mark.parametrize("site", ["https://games.example.test", "http://192.168.1.20:8000"])
def test_any_other_site_says_that_mail_is_not_set_up(
    configure, capsys, member_client, member, site
):
    configure(site=site)
    for path in ("/accounts/password/reset/", "/accounts/verify/"):
        for page in member_client.get(path), member_client.post(path, {"email": member.email}):
            assertContains(page, "Mail is not set up")
            assertNotContains(page, "the link</button>")
    assert not DBTaskResult.objects.exists()
    queue()
    with pytest.raises(ImproperlyConfigured, match="Set EMAIL_URL"):
        work()
    assert capsys.readouterr().out == ""


def test_a_killed_workers_task_is_queued_again_and_a_sent_one_forgotten(queued, clock):
    queued.claim("killed")
    tidy_tasks()
    assert not DBTaskResult.objects.ready().exists()
    clock.shift(601)
    tidy_tasks()
    DBTaskResult.objects.ready().get().set_successful(None)
    tidy_tasks()
    assert not DBTaskResult.objects.exists()
