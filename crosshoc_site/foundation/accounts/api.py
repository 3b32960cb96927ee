from allauth.mfa.utils import is_mfa_enabled
from django.contrib import auth
from django.db import IntegrityError
from django.http import HttpRequest
from ninja import Router, Status

from crosshoc_site.foundation.accounts import signing_in, tokens
from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.accounts.forms import JUST_TAKEN, SignupForm
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.accounts.two_factors import AuthenticateForm
from crosshoc_site.foundation.web.forms import problems_of
from crosshoc_site.foundation.web.refusals import BadInput, NotSignedIn, TooMany
from crosshoc_site.foundation.web.schemas import Input, Output, Text

router = Router(tags=["auth"], by_alias=True)


class Registration(Input):
    username: Text
    email: Text
    password: Text


class Credentials(Input):
    email: Text = ""
    username: Text = ""
    password: Text
    code: Text = ""


class UserOut(Output):
    id: int
    username: str
    email: str
    avatar_url: str


class SignedIn(Output):
    token: str
    user: UserOut


def _signed_in(user: User) -> SignedIn:
    return SignedIn(token=tokens.issue(user), user=UserOut.model_validate(user))


@router.post("/register", auth=None, response={201: SignedIn})
def register(request: HttpRequest, body: Registration) -> Status[SignedIn]:
    form = SignupForm({"username": body.username, "email": body.email, "password1": body.password})
    if not form.is_valid():
        problems = problems_of(form).items()
        raise BadInput.in_fields({name.removesuffix("1"): found for name, found in problems})
    try:
        return Status(201, _signed_in(form.save(request)))
    except IntegrityError as error:
        raise BadInput(JUST_TAKEN) from error


@router.post("/login", auth=None, response=SignedIn)
def login(request: HttpRequest, body: Credentials) -> SignedIn:
    if not (body.email or body.username):
        raise BadInput.in_field("username", "Send a username or an email.")
    user = signing_in.authenticate(request, body.email or body.username, body.password)
    if not user or not user.is_active:
        raise NotSignedIn("That name and password do not match.", code="bad_credentials")
    if is_mfa_enabled(user):
        _check_second_factor(user, body.code)
    return _signed_in(user)


def _check_second_factor(user: User, code: str) -> None:
    if not code:
        raise NotSignedIn("Also send the `code` from your authenticator app.", code="code_needed")
    form = AuthenticateForm({"code": code}, user=user)
    if form.has_error("code", TooMany.code):
        raise TooMany(str(form.errors["code"][0]))
    if not form.is_valid():
        raise NotSignedIn("That code is wrong, or has been used.", code="bad_code")


@router.get("/me", response=UserOut)
def me(request: MemberRequest) -> UserOut:
    return UserOut.model_validate(request.user)


@router.post("/logout", response={204: None})
def logout(request: MemberRequest) -> Status[None]:
    if token := tokens.from_header(request.headers.get("Authorization", "")):
        tokens.revoke(token)
    else:
        auth.logout(request)
    return Status(204, None)
