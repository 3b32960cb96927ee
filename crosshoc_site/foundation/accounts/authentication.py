"""Who is calling: by Bearer token or by the site's cookie, on the API and on sockets."""

from importlib import import_module
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest
from django.http.request import split_domain_port, validate_host
from ninja.security import HttpBearer, SessionAuth

from crosshoc_site.foundation.accounts import guests, tokens
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.asgi import Scope
from crosshoc_site.foundation.web.refusals import NotAllowed, NotSignedIn

BAD_TOKEN = "That token is not valid. Sign in again for a new one."


class MemberRequest(HttpRequest):
    """A request to a view or route that only members reach."""

    user: User


class BearerToken(HttpBearer):
    def __call__(self, request: HttpRequest) -> User | None:
        header = request.headers.get("Authorization", "")
        return self.authenticate(request, token) if (token := tokens.from_header(header)) else None

    def authenticate(self, request: HttpRequest, token: str) -> User:
        if not (user := tokens.owner_of(token)):
            raise NotSignedIn(BAD_TOKEN)
        request.user = user
        return user


class SessionCookie(SessionAuth):
    def __call__(self, request: HttpRequest) -> object:
        # Without this, a visitor's POST would fail the CSRF check (403) and not sign-in (401).
        return super().__call__(request) if request.user.is_authenticated else None


class GuestCookie(SessionAuth):
    """For the few routes that a guest may use. They alone see one as `request.user`."""

    def __call__(self, request: HttpRequest) -> object:
        if not (guest := guests.guest_of(request.session)):
            return None
        request.user = guest
        return super().__call__(request)


def _visitor(request: HttpRequest) -> bool:
    return True


MEMBER = [BearerToken(), SessionCookie()]
PLAYER = [*MEMBER, GuestCookie()]
ANYONE = [*MEMBER, _visitor]


def member_or_none(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def player_or_none(request: HttpRequest) -> User | None:
    """The member, or else the guest that this visitor has played as."""
    return member_or_none(request) or guests.guest_of(request.session)


def player_for(request: HttpRequest) -> User:
    if player := player_or_none(request):
        # Only the session leads back to a guest, so it must not run out while they keep playing.
        request.session.modified |= player.is_guest
        return player
    limits.NEW_GUESTS.take_for(request)
    return guests.admit(request.session)


def socket_user(scope: Scope) -> User | None:
    """Return the member or guest behind a socket, if any. This queries the database."""
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    if token := tokens.from_header(headers.get("authorization", "")):
        if not (owner := tokens.owner_of(token)):
            raise NotSignedIn(BAD_TOKEN)
        return owner
    user = _session_user(scope["cookies"].get(settings.SESSION_COOKIE_NAME))
    # Browsers send the cookie whichever site opens the socket.
    if user and not _is_our_origin(headers.get("origin", ""), headers.get("host", "")):
        raise NotAllowed("A socket that signs in by cookie must come from this site.")
    return user


def _session_user(session_key: str | None) -> User | None:
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user = get_user(request)
    return user if isinstance(user, User) else guests.guest_of(request.session)


def _is_our_origin(origin: str, host: str) -> bool:
    host_is_ours = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    scheme = urlsplit(settings.SITE_URL).scheme
    return origin == settings.SITE_URL or (host_is_ours and origin == f"{scheme}://{host}")
