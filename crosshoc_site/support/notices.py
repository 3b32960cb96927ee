"""Mail and the bell about conversations.

Anybody can give another person's address, as a visitor or in an account. So mail to a customer
holds only what staff wrote. No customer's words go into a header, and staff get them quoted.
"""

from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.notifications.bell import notify
from crosshoc_site.foundation.notifications.mail import forget_mail_about
from crosshoc_site.foundation.notifications.models import Subject
from crosshoc_site.foundation.shop.models import Shop
from crosshoc_site.foundation.web import limits
from crosshoc_site.support.models import Message, Thread


def tell_staff(message: Message) -> None:
    """Visitors have a limit of their own, so that their spam cannot silence members."""
    thread = message.thread
    if limits.STAFF_MAILS.allows(bool(thread.user_id)):
        staff = User.objects.with_perm(
            thread.permission_to_answer, backend="django.contrib.auth.backends.ModelBackend"
        )
        addresses = staff.filter(is_staff=True).exclude(email="").values_list("email", flat=True)
        for address in sorted(set(addresses)):
            _send("to_staff", address, thread, lines=message.text.splitlines())


def tell_customer(message: Message, *, is_refusal: bool) -> None:
    thread = message.thread
    ring(thread, "The staff have answered you about")
    if thread.address:
        _send("answer", thread.address, thread, text=message.text, is_refusal=is_refusal)


def ring(thread: Thread, opening: str) -> None:
    notify([thread.user_id], Subject.ANSWER, f"{opening} “{thread}”.", thread.get_absolute_url())


def forget(thread: Thread) -> None:
    """Mail that is still queued, or has failed, holds what was written."""
    forget_mail_about(_reference(thread))


def _reference(thread: Thread) -> str:
    """Mail programs show the mails that share it as one conversation."""
    return f"<conversation-{thread.pk}@{settings.EMAIL_DOMAIN}>"


def _send(name: str, address: str, thread: Thread, **context: Any) -> None:
    """A template's first line is its subject."""
    context |= {"thread": thread, "site": settings.SITE_URL, "shop": Shop.read()}
    subject, body = render_to_string(f"support/mail/{name}.txt", context).strip().split("\n\n", 1)
    headers = {"References": _reference(thread), "Auto-Submitted": "auto-generated"}
    EmailMessage(" ".join(subject.split()), body, to=[address], headers=headers).send()
