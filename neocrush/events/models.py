from django.core.validators import MaxValueValidator
from django.db import models
from django.templatetags.static import static
from django.urls import reverse
from django.utils.functional import cached_property

from crosshoc_site.foundation.web.periods import Period
from neocrush.engine.terms import Terms
from neocrush.matches.models import Match, read_terms
from neocrush.solo.models import GemTheme
from neocrush.tournaments.models import MAX_PRIZE_CENTS

CHALLENGE_PREFIX = "event-"
# From a member's level to an event's, and from that to each game of it.
COPIED_FIELDS = ("title", "stored_terms", "time_limit", "seed")


class Scene(models.TextChoices):
    AURORA = "aurora-1"
    CITADEL = "citadel-2"
    DEEP_SEA = "deep-sea-1"
    DUNES = "dunes-1"
    FOREST = "forest-1"
    ISLES = "isles-1"
    PLANET = "planet-1"


class Event(Period):
    title = models.CharField(max_length=80)
    description = models.TextField(max_length=600, blank=True)
    gem_theme = models.CharField(max_length=10, choices=GemTheme, default=GemTheme.JEWELS)
    scene = models.CharField("background", max_length=12, choices=Scene, default=Scene.AURORA)
    prize = models.CharField(max_length=200, blank=True, help_text="In words.")
    prize_cents = models.PositiveIntegerField(
        default=0,
        validators=[MaxValueValidator(MAX_PRIZE_CENTS)],
        help_text="Credit for the winner.",
    )
    is_rewarded = models.BooleanField(default=False, editable=False)
    is_sample = models.BooleanField(default=False, editable=False)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("neocrush:event", args=[self.pk])

    @property
    def look(self) -> str:
        """CSS for a `style` attribute."""
        return f"--backdrop: url({static(f'img/scenes/{self.scene}.webp')})"


class EventLevel(models.Model):
    """A copy of a level that its author had beaten, so that it stays as it is and can be done."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="levels")
    title = models.CharField(max_length=80, editable=False)
    stored_terms = models.JSONField(editable=False)
    time_limit = models.PositiveSmallIntegerField(null=True, editable=False)
    seed = models.CharField(max_length=64, editable=False)

    class Meta:
        ordering = ["id"]
        verbose_name = "level"

    def __str__(self) -> str:
        return self.title

    @cached_property
    def terms(self) -> Terms:
        return read_terms(self.stored_terms)

    @property
    def challenge_id(self) -> str:
        return f"{CHALLENGE_PREFIX}{self.pk}"


class EventTry(models.Model):
    game = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="event_try")
    level = models.ForeignKey(EventLevel, models.CASCADE, related_name="tries")

    def __str__(self) -> str:
        return str(self.level)
