import secrets
from hashlib import sha256

from django.utils.crypto import constant_time_compare

from crosshoc_site.foundation.accounts.models import ApiToken, User
from crosshoc_site.foundation.accounts.revoking import recheck_sockets


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def issue(user: User) -> str:
    token = secrets.token_urlsafe(32)
    user.api_tokens.create(digest=_digest(token), password_stamp=user.get_session_auth_hash())
    return token


def owner_of(token: str) -> User | None:
    tokens = ApiToken.objects.filter(digest=_digest(token), user__is_active=True)
    found = tokens.select_related("user").first()
    if found and constant_time_compare(found.password_stamp, found.user.get_session_auth_hash()):
        return found.user
    return None


def revoke(token: str) -> None:
    if found := ApiToken.objects.filter(digest=_digest(token)).first():
        found.delete()
        recheck_sockets(found.user_id)


def revoke_all(user: User) -> None:
    user.api_tokens.all().delete()
    recheck_sockets(user.pk)


def count_for(user: User) -> int:
    return user.api_tokens.filter(password_stamp=user.get_session_auth_hash()).count()


def from_header(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
