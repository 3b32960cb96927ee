from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from crosshoc_site.foundation.accounts import guests, signing_in
from crosshoc_site.foundation.accounts.models import MAX_USERNAME_LENGTH, User
from crosshoc_site.foundation.shop.models import Shop

# The session's note of what a member was doing when they asked for a link by mail.
AFTER_MAILED_LINK = "after_password_reset"


class AccountAdapter(DefaultAccountAdapter):
    def clean_username(self, username: str, shallow: bool = False) -> str:
        if len(username) > MAX_USERNAME_LENGTH:
            raise ValidationError(f"A username may have {MAX_USERNAME_LENGTH} characters at most.")
        if "@" in username:
            raise ValidationError("Other players see your username, so it cannot contain @.")
        return super().clean_username(username, shallow)

    def login(self, request: HttpRequest, user: Any) -> None:
        super().login(request, user)
        if guest_id := request.session.pop(guests.SESSION_KEY, None):
            guests.hand_over(guest_id, user)

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        name = credentials.get("email") or credentials["username"]
        with signing_in.shown_as_error():
            return signing_in.authenticate(request, name, credentials["password"])

    def reauthenticate(self, user: Any, password: str) -> bool:
        signing_in.confirm_password(user, password)
        return True

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        super().send_mail(template_prefix, email, context | {"shop": Shop.read()})

    def new_user(self, request: HttpRequest) -> User:
        user = User()
        user.is_signing_up = True
        return user

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        """The link leads to the site's own address, whatever host the request named."""
        url = super().get_email_confirmation_url(request, emailconfirmation)
        return settings.SITE_URL + urlsplit(url).path

    def get_login_redirect_url(self, request: HttpRequest) -> str:
        return request.session.pop(AFTER_MAILED_LINK, None) or super().get_login_redirect_url(
            request
        )
