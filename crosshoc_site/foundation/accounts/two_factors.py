"""allauth's forms for two-factor sign-in, as `MFA_FORMS` names them."""

from typing import Any

from allauth.core import context
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.base import forms as base_forms
from allauth.mfa.totp import forms as totp_forms

from crosshoc_site.foundation.accounts.signing_in import guessing
from crosshoc_site.foundation.shop.models import Shop

SHOWN_KEY = "shown_two_factor_key"


class AuthenticateForm(base_forms.AuthenticateForm):
    def clean_code(self) -> str:
        with guessing("code", self.user):
            return super().clean_code()


class ReauthenticateForm(base_forms.ReauthenticateForm):
    def clean_code(self) -> str:
        with guessing("code", self.user):
            return super().clean_code()


class ActivateForm(totp_forms.ActivateTOTPForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A phone often reloads the page when its owner comes back from the authenticator app.
        self.secret = context.request.session.setdefault(SHOWN_KEY, self.secret)

    def clean_code(self) -> str:
        code: str = super().clean_code()
        del context.request.session[SHOWN_KEY]
        return code


class MFAAdapter(DefaultMFAAdapter):
    def get_totp_issuer(self) -> str:
        """What an authenticator app lists the account under. A colon would end the name."""
        return Shop.read().name.replace(":", "")
