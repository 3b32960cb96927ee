"""Tries the mail server at once. Through the queue, its answer would come too late to show."""

import smtplib
import socket
import ssl
from contextlib import suppress
from email.utils import make_msgid
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.message import sanitize_address
from django.utils.text import Truncator

from crosshoc_site.foundation.shop.models import Shop
from crosshoc_site.operations.launch.results import Result, failed, passed, unknown

TIMEOUT_SECONDS = 5
SET_URL = "Set `EMAIL_URL` to `smtp+tls://USER:PASSWORD@HOST:587`, as your mail provider gives them"
RESTART = "and restart the site."
LOGIN = (
    f"Put the right name and password into `EMAIL_URL`, with @ as %40 and / as %2F, {RESTART} "
    "Some providers want a password that is made for apps."
)
KIND = f"Start `EMAIL_URL` with `smtp+tls://` for port 587 or `smtps://` for 465, {RESTART}"
HOST = "Check the host and port in `EMAIL_URL`, and that this machine may connect to that port."
SENDER = f"Set `CROSSHOC_FROM_EMAIL` to an address that your provider lets you send from, {RESTART}"
CERTIFICATE = f"Put the host that its certificate names into `EMAIL_URL`, {RESTART}"
# The first that fits counts, and all but the last are kinds of OSError.
TROUBLES: list[tuple[type[Exception], str, str]] = [
    (smtplib.SMTPAuthenticationError, "refused the name or password", LOGIN),
    (smtplib.SMTPSenderRefused, "refused the sender", SENDER),
    (smtplib.SMTPRecipientsRefused, "refused your address", "Check it in your profile."),
    (smtplib.SMTPNotSupportedError, "does not offer what `EMAIL_URL` asks for", KIND),
    (smtplib.SMTPServerDisconnected, "hung up or fell silent", KIND),
    (smtplib.SMTPException, "refused", "Ask your mail provider what that answer means."),
    (ssl.SSLCertVerificationError, "has a certificate that is not trusted", CERTIFICATE),
    (ssl.SSLError, "does not speak TLS on that port", KIND),
    (socket.gaierror, "is not a known host", HOST),
    (OSError, "cannot be reached", HOST),
    (ValueError, "cannot be given these settings", "Check `EMAIL_URL` and `CROSSHOC_FROM_EMAIL`."),
]
NOT_SET_UP = failed(
    "No mail server is set, so nobody can reset a password, verify an address or get a receipt.",
    f"{SET_URL}, {RESTART}",
)


def check() -> Result:
    if settings.EMAIL_IS_PRINTED or not settings.EMAIL_IS_SET_UP:
        return NOT_SET_UP
    backend = _backend()
    try:
        backend.open()
        _offer_sender(backend.connection)
    except (OSError, ValueError) as error:
        return _explained(error)
    finally:
        with suppress(OSError):
            backend.close()
    is_encrypted = settings.EMAIL_USE_TLS or settings.EMAIL_USE_SSL
    login = "the login and " if settings.EMAIL_HOST_USER and settings.EMAIL_HOST_PASSWORD else ""
    how = "over TLS" if is_encrypted else "without encryption"
    return passed(f"{_server()} accepted {login}the sender, {how}.")


def send_test(to: str) -> Result:
    if not settings.EMAIL_IS_SET_UP:
        return NOT_SET_UP
    if not to:
        return failed("Your account has no mail address.", "Add one in your profile.")
    backend = _backend()
    subject, body = f"Test mail from {Shop.read().name}", f"{settings.SITE_URL} can send mail."
    headers = {"Message-ID": make_msgid(domain=settings.EMAIL_DOMAIN)}
    try:
        EmailMessage(subject, body, to=[to], headers=headers, connection=backend).send()
    except (OSError, ValueError) as error:
        return _explained(error)
    finally:
        with suppress(OSError):
            backend.close()
    if settings.EMAIL_IS_PRINTED:
        return unknown("The test mail was only printed in the site's output.", NOT_SET_UP.mend)
    return passed(f"{_server()} took a mail for {to}. See that it arrives, and not as spam.")


def _backend() -> Any:
    return get_connection(settings.EMAIL_DELIVERY_BACKEND, timeout=TIMEOUT_SECONDS)


def _server() -> str:
    return f"`{settings.EMAIL_HOST}:{settings.EMAIL_PORT}`"


def _offer_sender(connection: smtplib.SMTP) -> None:
    """A server that wants a login, or another sender, says so only once a mail is begun."""
    sender = sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8")
    connection.ehlo_or_helo_if_needed()
    code, words = connection.mail(sender)
    if code != 250:
        raise smtplib.SMTPSenderRefused(code, words, sender)


def _explained(error: Exception) -> Result:
    what, mend = next((what, mend) for kind, what, mend in TROUBLES if isinstance(error, kind))
    code, words = _answer_in(error)
    if code == 530:
        what, mend = "wants TLS or a login first", NOT_SET_UP.mend
    if settings.EMAIL_HOST_PASSWORD:
        words = words.replace(settings.EMAIL_HOST_PASSWORD, "…")
    finding = f"{_server()} {what}: {Truncator(words).chars(300).rstrip('.')}."
    if 400 <= code < 500:
        return unknown(finding, "That kind of answer is temporary. Try again in a few minutes.")
    return failed(finding, mend)


def _answer_in(error: Exception) -> tuple[int, str]:
    """The server's code and words, or 0 and Python's."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        words = said.decode(errors="replace") if isinstance(said, bytes) else said
        return error.smtp_code, f"{error.smtp_code} {words}"
    if isinstance(error, UnicodeEncodeError):
        # Its own words would quote a letter of the password.
        return 0, "one has a character that mail servers do not take"
    return 0, getattr(error, "strerror", None) or str(error)
