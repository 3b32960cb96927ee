import secrets
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any, Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.http import absolute

NIGHT_LASTS, STILL_NEAR_FOR = timedelta(hours=2), timedelta(minutes=5)
MIN_ARENA_MINUTES, USUAL_ARENA_MINUTES, MAX_ARENA_MINUTES = 2, 30, 240


def new_code() -> str:
    return secrets.token_urlsafe(16)


class Club(models.Model):
    name = models.CharField(max_length=60)
    description = models.TextField(max_length=600, blank=True)
    is_open = models.BooleanField("open to all", default=True)
    invite_code = models.CharField(max_length=32, default=new_code, editable=False)
    overlay_code = models.CharField(max_length=32, default=new_code, editable=False)
    colour = models.CharField(max_length=7, default="#e055c0")
    second_colour = models.CharField(max_length=7, default="#2ea4ff")
    logo = models.ImageField(upload_to="clubs", blank=True)
    backdrop = models.ImageField(upload_to="clubs", blank=True)
    member_of_the_week = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, "+", null=True, editable=False
    )
    honoured_week = models.DateField(null=True, editable=False)
    is_sample = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("name"), name="club_name_unique")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("neocrush:club", args=[self.pk])

    def url_of(self, page: str) -> str:
        return reverse(f"neocrush:club_{page}", args=[self.pk])

    @property
    def room(self) -> str:
        return f"club.{self.pk}"

    @property
    def chat_room(self) -> str:
        return f"clubhouse.{self.pk}"

    @property
    def members(self) -> "MembershipQuerySet":
        return Membership.objects.active().filter(club=self)

    @property
    def overlay_url(self) -> str:
        return absolute(reverse("neocrush:club_overlay", args=[self.pk, self.overlay_code]))

    @property
    def look(self) -> str:
        """CSS for a `style` attribute. No text or gem takes these colours, so all stay legible."""
        colours = f"{self.colour}, {self.second_colour}"
        gradient = f"linear-gradient(110deg, {colours})"
        backdrop = f"url({self.backdrop.url})" if self.backdrop else gradient
        return f"--colours: {colours}; --backdrop: {backdrop}"


class Guild(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="guilds")
    name = models.CharField(max_length=30)
    emblem = models.CharField(max_length=2, default="R")
    captain = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, "+", null=True)
    invitees = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="guild_invitations")

    class Meta:
        constraints = [models.UniqueConstraint("club", Lower("name"), name="guild_name_unique")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("neocrush:guild", args=[self.club_id, self.pk])

    @property
    def room(self) -> str:
        return f"guild.{self.pk}"

    @property
    def members(self) -> "MembershipQuerySet":
        return Membership.objects.active().filter(guild=self)


class Role(models.TextChoices):
    OWNER = "owner"
    ORGANISER = "organiser"
    MEMBER = "member"
    APPLICANT = "applicant"
    BANNED = "banned"


ORGANISING = [Role.OWNER, Role.ORGANISER]
BELONGING = [*ORGANISING, Role.MEMBER]


class MembershipQuerySet(models.QuerySet["Membership"]):
    def active(self) -> Self:
        """Whoever staff have banned from Neo Crush keeps their row, and none of its rights."""
        return self.filter(role__in=BELONGING, user__is_banned=False)

    def user_ids(self) -> list[int]:
        return list(self.values_list("user", flat=True))


class Membership(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    joined_at = models.DateTimeField(default=timezone.now)
    guild = models.ForeignKey(Guild, models.SET_NULL, null=True, related_name="memberships")
    mentor_offer = models.CharField(max_length=200, blank=True, help_text="Empty, if no mentor.")
    wears_colours = models.BooleanField(default=False)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["club", "user"], name="one_membership"),
            models.UniqueConstraint(
                fields=["club"], condition=Q(role=Role.OWNER), name="one_owner"
            ),
        ]

    def __str__(self) -> str:
        return str(self.user)


class PastMembership(models.Model):
    """Without those who have left, the analytics would say that everybody stays."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="past_memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    joined_at = models.DateTimeField()
    left_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Member {self.user_id} in {self.club}"


class MentorshipQuerySet(models.QuerySet["Mentorship"]):
    def of(self, user: User) -> Self:
        return self.filter(Q(mentor=user) | Q(newcomer=user))


class Mentorship(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="mentorships")
    mentor = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    newcomer = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    is_accepted = models.BooleanField(default=False)

    objects = MentorshipQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.mentor} and {self.newcomer}"

    @property
    def room(self) -> str:
        return f"mentoring.{self.pk}"


class PostKind(models.TextChoices):
    NEWS = "news"
    ANNOUNCEMENT = "announcement"
    PRAISE = "praise"


class Post(models.Model):
    """A line in a club's feed. Its text leaves out the name of whoever it is by or about."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="posts", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", null=True)
    kind = models.CharField(max_length=12, choices=PostKind, default=PostKind.NEWS)
    text = models.TextField()
    url = models.CharField(max_length=120, blank=True)
    picture_url = models.CharField(max_length=120, blank=True)
    posted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["club", "kind", "-posted_at"], name="post_by_club")]

    def __str__(self) -> str:
        return self.text[:60]


class GameNight(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="nights")
    title = models.CharField(max_length=80)
    next_at = models.DateTimeField(null=True, db_index=True, help_text="Empty once it is over.")
    first_at = models.DateTimeField(null=True, help_text="Its other dates are counted from this.")
    called_off_at = models.DateTimeField(null=True)
    every_weeks = models.PositiveSmallIntegerField(default=1, help_text="0 for a single night.")
    zone = models.CharField(max_length=64, default="UTC", help_text="Whose clock it keeps to.")
    is_reminded = models.BooleanField(default=False)
    arena_minutes = models.PositiveSmallIntegerField(null=True, help_text="If it opens an arena.")
    allows_guests = models.BooleanField(default=False)
    has_teams = models.BooleanField(default=False)
    has_duels = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.title

    def save(self, **options: Any) -> None:
        self.first_at = self.first_at or self.next_at
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("neocrush:night", args=[self.club_id, self.pk])

    def dates(self) -> Iterator[datetime]:
        """Without end if it repeats. An hour that summer time skips moves only that one date."""
        if self.first_at:
            first = self.first_at.astimezone(ZoneInfo(self.zone))
            for weeks in count(0, self.every_weeks) if self.every_weeks else [0]:
                yield (first + timedelta(weeks=weeks)).astimezone(UTC)

    @property
    def is_near_for(self) -> timedelta:
        """How much longer it can be said to be about to begin."""
        return self.next_at + STILL_NEAR_FOR - timezone.now() if self.next_at else timedelta()

    @cached_property
    def arena(self) -> Any:
        """That of its next date, once it has been opened."""
        return self.arenas.filter(occasion=self.next_at).select_related("tournament").first()

    @property
    def lasts(self) -> timedelta:
        return max(NIGHT_LASTS, timedelta(minutes=self.arena_minutes or 0))

    @property
    def is_on(self) -> bool:
        return self.next_at is not None and self.next_at <= timezone.now()


class Reply(models.Model):
    """A member has said that they are coming to a game night on one of its dates."""

    night = models.ForeignKey(GameNight, models.CASCADE, related_name="replies", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    occasion = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["night", "occasion", "user"], name="one_reply_each")
        ]

    def __str__(self) -> str:
        return f"{self.user} at {self.night}"
