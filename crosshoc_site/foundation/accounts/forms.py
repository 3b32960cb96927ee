from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from django import forms
from django.db import transaction
from django.http import HttpRequest

from crosshoc_site.foundation.accounts import addresses, guests, signing_in
from crosshoc_site.foundation.accounts.models import MAX_USERNAME_LENGTH, Mascot, User
from crosshoc_site.foundation.files.images import MAX_UPLOAD_MB, PictureField
from crosshoc_site.foundation.web import limits

AVATAR_SIZE = (256, 256)
JUST_TAKEN = "That username has just been taken."


class ProfileForm(forms.Form):
    username = forms.CharField(
        max_length=MAX_USERNAME_LENGTH, help_text="Shown on leaderboards and reviews."
    )
    mascot = forms.ChoiceField(choices=Mascot, required=False)
    picture = PictureField(
        size=AVATAR_SIZE,
        crop=True,
        required=False,
        label="Or upload a picture",
        help_text=f"Up to {MAX_UPLOAD_MB} MB. It is cropped to a square.",
    )
    shows_adult_games = forms.BooleanField(
        required=False, label="I am 18 or older and want the option to see adult games"
    )

    def __init__(self, user: User, data: Any = None, files: Any = None) -> None:
        initial = {
            "username": user.username,
            "mascot": "" if user.avatar else user.current_mascot,
            "shows_adult_games": user.shows_adult_games,
        }
        super().__init__(data, files, initial=initial)
        self.user = user

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        is_own = username.lower() == self.user.username.lower()
        return str(get_adapter().clean_username(username, shallow=is_own))


class PasswordForm(forms.Form):
    password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        signing_in.confirm_password(self.user, self.cleaned_data["password"])


class ChangePasswordForm(allauth_forms.ChangePasswordForm):
    user: User

    def clean_oldpassword(self) -> str:
        with signing_in.guessing("password", self.user):
            return super().clean_oldpassword()


class EmailForm(PasswordForm):
    field_order = ["email"]
    email = forms.EmailField(label="New address", max_length=254)


class LoginForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = "Username or email"
        # The page has its own link, which keeps the way back.
        self.fields["password"].help_text = ""


class SignupForm(allauth_forms.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters, and nothing too common."

    @transaction.atomic
    def save(self, request: HttpRequest) -> Any:
        """Raises IntegrityError, and keeps nothing, if another sign-up took the name first."""
        guest = guests.guest_of(request.session)
        limit = limits.ARENA_SIGN_UPS if guest and guest.nickname else limits.SIGN_UPS
        limit.take(limits.network_of(request))
        user: Any = super().save(request)
        addresses.mention_other_account(user)
        return user


class ResetForm(forms.Form):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))
