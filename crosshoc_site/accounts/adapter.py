from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from crosshoc_site.accounts.models import MAX_USERNAME_LENGTH


def _on_site(url: str) -> str:
    """Links in mail lead to the site's own address, whatever host the request named."""
    return settings.SITE_URL + urlsplit(url).path


class AccountAdapter(DefaultAccountAdapter):
    def clean_username(self, username: str, shallow: bool = False) -> str:
        if len(username) > MAX_USERNAME_LENGTH:
            raise ValidationError(f"A username may have {MAX_USERNAME_LENGTH} characters at most.")
        if "@" in username:
            raise ValidationError("Other players see your username, so it cannot contain @.")
        return super().clean_username(username, shallow)

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _on_site(super().get_reset_password_from_key_url(key))

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return _on_site(super().get_email_confirmation_url(request, emailconfirmation))
