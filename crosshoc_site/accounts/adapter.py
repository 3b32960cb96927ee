from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from crosshoc_site.accounts import guests
from crosshoc_site.accounts.models import MAX_USERNAME_LENGTH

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

    def get_reset_password_from_key_url(self, key: str) -> str:
        """The link leads to the site's own address, whatever host the request named."""
        return settings.SITE_URL + urlsplit(super().get_reset_password_from_key_url(key)).path

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        url = super().get_email_confirmation_url(request, emailconfirmation)
        return settings.SITE_URL + urlsplit(url).path

    def get_login_redirect_url(self, request: HttpRequest) -> str:
        return request.session.pop(AFTER_MAILED_LINK, None) or super().get_login_redirect_url(
            request
        )
