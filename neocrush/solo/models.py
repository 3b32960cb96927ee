import uuid
from typing import Self

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from crosshoc_site.foundation.accounts.models import User
from neocrush.engine.terms import Terms
from neocrush.matches.models import Match, Seat, read_terms

MAX_TITLE_LENGTH = 60


class Daily(models.Model):
    """One day's challenge. Guests get another seed, so that nobody can scout the real board."""

    day = models.DateField(primary_key=True)
    seed = models.CharField(max_length=64)
    guest_seed = models.CharField(max_length=64)

    def __str__(self) -> str:
        return str(self.day)


class DailyEntry(models.Model):
    """A player's first try at a day's challenge. Its id is the address of a result to share."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    daily = models.ForeignKey(Daily, models.CASCADE, related_name="entries", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="dailies")
    seat = models.OneToOneField(Seat, models.CASCADE, related_name="daily_entry")
    # A guest had another board, so after signing up they still have a first try at the real one.
    as_guest = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["daily", "user", "as_guest"], name="one_first_try")
        ]

    def __str__(self) -> str:
        return f"{self.user} on {self.daily_id}"

    def get_absolute_url(self) -> str:
        return reverse("neocrush:daily_result", args=[self.pk])


class LevelStatus(models.TextChoices):
    DRAFT = "draft"
    PUBLISHED = "published"
    HIDDEN = "hidden", "Hidden by staff"


class LevelQuerySet(models.QuerySet["Level"]):
    def published(self) -> Self:
        return self.filter(status=LevelStatus.PUBLISHED)

    def visible_to(self, user: User | None) -> Self:
        if user and user.has_perm("solo.view_level"):
            return self
        return self.filter(Q(status=LevelStatus.PUBLISHED) | Q(author=user.pk if user else 0))


class Level(models.Model):
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="levels")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    stored_terms = models.JSONField()
    time_limit = models.PositiveSmallIntegerField(null=True)
    # Every try has the same refills, so the author's win proves that it can be done.
    seed = models.CharField(max_length=64, editable=False)
    status = models.CharField(max_length=10, choices=LevelStatus, default=LevelStatus.DRAFT)
    is_beaten = models.BooleanField("beaten by its author", default=False)
    created_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True)
    like_count = models.PositiveIntegerField("likes", default=0)
    plays = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    is_reported = models.BooleanField("reported", default=False)

    objects = LevelQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(is_beaten=True) | ~Q(status=LevelStatus.PUBLISHED),
                name="a_published_level_is_beaten",
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("neocrush:level", args=[self.pk])

    @cached_property
    def terms(self) -> Terms:
        return read_terms(self.stored_terms)

    @property
    def key(self) -> str:
        return f"level:{self.pk}"

    @property
    def is_published(self) -> bool:
        return self.status == LevelStatus.PUBLISHED


class Like(models.Model):
    level = models.ForeignKey(Level, models.CASCADE, related_name="likes", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["level", "user"], name="one_like_each")]

    def __str__(self) -> str:
        return f"{self.user} likes {self.level}"


class LevelReport(models.Model):
    level = models.ForeignKey(Level, models.CASCADE, related_name="reports", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    reason = models.CharField(max_length=300)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["level", "user"], name="one_level_report_each")
        ]

    def __str__(self) -> str:
        return self.reason


class Attempt(models.Model):
    """Says which puzzle, boss, lesson or level a game is of."""

    game = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="attempt")
    key = models.CharField(max_length=40, help_text='Such as "puzzle:12" or "level:345".')

    def __str__(self) -> str:
        return self.key

    @property
    def challenge_id(self) -> str:
        return self.key.partition(":")[2]


class Progress(models.Model):
    """A player's best at one puzzle, boss, lesson or level."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="progress", db_index=False
    )
    key = models.CharField(max_length=40)
    stars = models.PositiveSmallIntegerField(default=0)
    score = models.PositiveBigIntegerField(default=0)
    tally = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_progress_each")]

    def __str__(self) -> str:
        return f"{self.key}: {self.stars}"


class EffectsLevel(models.TextChoices):
    FULL = "full"
    LIGHT = "light"
    OFF = "off"


class GemTheme(models.TextChoices):
    JEWELS = "jewels"
    CANDY = "candy"
    NEON = "neon"


class Preferences(models.Model):
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    volume = models.PositiveSmallIntegerField(default=60, validators=[MaxValueValidator(100)])
    effects = models.CharField(max_length=5, choices=EffectsLevel, default=EffectsLevel.FULL)
    reduced_motion = models.BooleanField(default=False)
    hints = models.BooleanField(default=False)
    high_contrast = models.BooleanField(default=False)
    gem_theme = models.CharField(max_length=10, choices=GemTheme, default=GemTheme.JEWELS)

    effects_levels = EffectsLevel.choices
    gem_themes = GemTheme.choices

    def __str__(self) -> str:
        return f"Settings of {self.user}"

    @classmethod
    def of(cls, user: User | None) -> Self:
        """The stored ones, or else unsaved defaults."""
        return (cls.objects.filter(user=user).first() if user else None) or cls(user=user)
