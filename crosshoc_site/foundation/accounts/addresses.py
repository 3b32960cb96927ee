"""Changing and verifying a member's mail address, and sending password reset links.

Several accounts may name one address, and only one of them can verify it. No page says whether an
address has an account: only a mail to that address does.
"""

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from crosshoc_site.foundation.accounts import notices
from crosshoc_site.foundation.accounts.models import User, same_text
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.refusals import Unavailable


def accounts_with(email: str) -> QuerySet[User]:
    """The one that has verified it comes first, and then the oldest."""
    verified = EmailAddress.objects.filter(user=OuterRef("pk"), verified=True)
    return User.objects.filter(same_text("email", email)).order_by(Exists(verified).desc(), "pk")


@transaction.atomic
def change(user: User, email: str) -> None:
    old, user.email = user.email, email.lower()
    user.save(update_fields=["email"])
    follow_change(user, old)


def follow_change(user: User, old: str) -> None:
    _copy_to_allauth(user)
    if old.lower() != user.email.lower():
        notices.tell(user, notices.NEW_ADDRESS, to=old)


def _copy_to_allauth(user: User) -> None:
    """Its table holds whether the address is verified."""
    email = user.email.lower()
    EmailAddress.objects.filter(user=user).exclude(email=email).delete()
    if email:
        EmailAddress.objects.update_or_create(user=user, email=email, defaults={"primary": True})


def send_verification(request: HttpRequest, user: User) -> None:
    _check_mail_is_set_up()
    limits.VERIFICATIONS.take((user.pk, user.email.lower()))
    limits.VERIFICATION_MAILS.take(user.email.lower())
    # An account made on the command line has no row yet.
    _copy_to_allauth(user)
    EmailAddress.objects.get(user=user).send_confirmation(request)


def send_reset_links(request: HttpRequest, email: str) -> None:
    _check_mail_is_set_up()
    limits.RESETS.take(limits.network_of(request))
    limits.RESET_MAILS.take(email.lower())
    if users := accounts_with(email).filter(is_active=True):
        links = {user.username: _reset_link(user) for user in users}
        notices.send(users[0].email, "Reset your {shop} password", "reset", links=links)


def _reset_link(user: User) -> str:
    parts = [user_pk_to_url_str(user), default_token_generator.make_token(user)]
    return settings.SITE_URL + reverse("account_reset_password_from_key", args=parts)


def mention_other_account(newcomer: User) -> None:
    """For a member who has forgotten that they signed up before."""
    others = accounts_with(newcomer.email).filter(is_active=True).exclude(pk=newcomer.pk)
    if (other := others.first()) and limits.NOTICES.allows(newcomer.email.lower()):
        subject = "Another {shop} account has your address"
        notices.send(other.email, subject, "second_account", newcomer=newcomer, other=other)


def _check_mail_is_set_up() -> None:
    if not settings.EMAIL_IS_SET_UP:
        raise Unavailable("Mail is not set up on this site, so nothing was sent.")
