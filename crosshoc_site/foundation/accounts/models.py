from functools import cache

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.db.models.lookups import Exact
from django.templatetags.static import static

from crosshoc_site.foundation.web.refusals import NotAllowed

MAX_USERNAME_LENGTH, MAX_NICKNAME_LENGTH = 30, 20


class Mascot(models.TextChoices):
    CAT = "cat"
    RABBIT = "rabbit"
    ROBOT = "robot"
    BEAR = "bear"
    IMP = "imp"
    FROG = "frog"
    KING = "king"
    OWL = "owl"


# Nobody is given the robot, which bots wear.
_DEALT = [mascot for mascot in Mascot.values if mascot != Mascot.ROBOT]


@cache
def mascot_url(mascot: str) -> str:
    return static(f"img/avatars/{mascot}.svg")


def same_text(field: str, text: str) -> Exact:
    """In any case. Unlike `iexact`, this uses the index."""
    return Exact(Lower(field), Lower(models.Value(text)))


class User(AbstractUser):
    avatar = models.ImageField(upload_to="avatars", blank=True)
    mascot = models.CharField(max_length=10, choices=Mascot, blank=True)
    shows_adult_games = models.BooleanField(default=False)
    is_sample = models.BooleanField(default=False, editable=False)
    is_guest = models.BooleanField(default=False, editable=False)
    # What a guest goes by in an arena.
    nickname = models.CharField(max_length=MAX_NICKNAME_LENGTH, blank=True, editable=False)
    is_banned = models.BooleanField(
        "banned from Neo Crush",
        default=False,
        help_text="No play with others, chat or leaderboards. The store and solo play stay open.",
    )

    # The first password is no change to tell its owner of.
    is_signing_up = False

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_unique_in_any_case",
                violation_error_message="That username is taken.",
            ),
        ]
        indexes = [
            models.Index(Lower("email"), name="user_by_email"),
            models.Index(fields=["id"], condition=models.Q(is_banned=True), name="banned_users"),
        ]

    @property
    def name(self) -> str:
        return (self.nickname or "Guest") if self.is_guest else self.username

    def check_password(self, raw_password: str | None) -> bool:
        """Django may hash it anew, more strongly. That is no new password, and ends no token."""
        before = self.get_session_auth_hash()
        is_right = super().check_password(raw_password)
        if (after := self.get_session_auth_hash()) != before:
            self.api_tokens.filter(password_stamp=before).update(password_stamp=after)
        return is_right

    def check_not_banned(self) -> None:
        if self.is_banned:
            raise NotAllowed("Staff have banned you from playing with others.", code="banned")

    @property
    def current_mascot(self) -> str:
        return self.mascot or _DEALT[self.pk % len(_DEALT)]

    @property
    def avatar_url(self) -> str:
        return self.avatar.url if self.avatar else mascot_url(self.current_mascot)


class ApiToken(models.Model):
    """Only a hash is kept, so a copy of the database signs nobody in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    digest = models.CharField(max_length=64, unique=True)
    # Ties the token to the password that it was issued under, as Django does for sessions.
    password_stamp = models.CharField(max_length=128)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Token of {self.user}"


class Revocation(models.Model):
    """Word to every process that this member's open sockets must prove themselves again."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Revocation at {self.at}"
