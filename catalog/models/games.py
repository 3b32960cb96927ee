import uuid
from datetime import date
from decimal import Decimal
from urllib.parse import quote

from django.core.validators import (
    MaxValueValidator,
    MinValueValidator,
    RegexValidator,
    URLValidator,
)
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.functional import cached_property

from catalog.models.choices import Badge, Kind, Status
from catalog.models.fields import KeysField, SortKeyField, parse_keys
from catalog.models.labels import EMPTY_TAGS, Developer, Genre, Platform, Tag
from catalog.models.querying import IS_EDITION, ON_SALE, GameQuerySet
from catalog.models.releases import Released
from catalog.pictures import picture_storage
from catalog.scenes import SCENE_CHOICES
from crosshoc_site.foundation.web.money import validate_price

MAX_TITLE_LENGTH = 250
MAX_URL_LENGTH = 1000
MAX_IMPORTED_POPULARITY = 2**31 - 1

https_only = URLValidator(
    ["https"], message="Enter an address that starts with https://.", code="not_https"
)
launch_address = RegexValidator(
    r"^(?!javascript|vbscript|data|file)[a-z][a-z0-9+.-]*://\S+\Z",
    message="Enter an address such as https://example.org/play or steam://run/10.",
)


def by_any_studio(developer_ids: list[int]) -> Q:
    links = Game.developers.through.objects.filter(developer__in=developer_ids)
    return Q(pk__in=links.values("game_id"))


def _order_index(name: str, *order: str) -> models.Index:
    """It includes the columns that lists test, so a far page is found from the index alone."""
    return models.Index(fields=[*order, "status", "is_adult", "parent"], name=name)


class Game(Released):
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    other_names = models.TextField(
        blank=True, max_length=2000, help_text="One a line. Search finds the game by these too."
    )
    tagline = models.CharField(max_length=200, blank=True, help_text="One line for the banner.")
    description = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PUBLISHED)
    badge = models.CharField(max_length=12, choices=Badge, blank=True)
    featured_position = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="The banner shows the four lowest numbers."
    )
    is_adult = models.BooleanField("adult", default=False)
    is_sample = models.BooleanField("sample", default=False, editable=False)

    # Only `editions.grouping` sets these. A parent never has a parent itself.
    parent = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="editions",
        db_index=False,
        verbose_name="part of",
        help_text="Lists show that game's card, and its page leads here. "
        "No import changes what you choose.",
    )
    kind = models.CharField(max_length=7, choices=Kind, blank=True)
    # Staff or a file have placed it, so the rules leave it alone.
    is_grouping_fixed = models.BooleanField(default=False, editable=False)

    genres = models.ManyToManyField(Genre, through="GameGenre", related_name="games")
    platforms = models.ManyToManyField(Platform, blank=True, related_name="games")
    developers = models.ManyToManyField(Developer, blank=True, related_name="games")
    tags = models.ManyToManyField(Tag, blank=True, related_name="games")
    publisher = models.CharField(max_length=200, blank=True)
    age_rating = models.CharField(max_length=30, blank=True)
    players = models.CharField(max_length=60, blank=True)

    own_price = models.DecimalField(
        "own monthly price",
        max_digits=8,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[validate_price],
        help_text="Left empty, the price follows from the genres.",
    )

    access_url = models.CharField(
        "access link",
        max_length=MAX_URL_LENGTH,
        blank=True,
        validators=[launch_address],
        help_text="Shown only to those who hold a seat in a running lease.",
    )
    access_instructions = models.TextField(
        blank=True, help_text="With neither, the site's default access applies."
    )

    cover = models.ImageField(upload_to="covers", storage=picture_storage, blank=True)
    cover_url = models.URLField(
        "cover address", max_length=MAX_URL_LENGTH, blank=True, validators=[https_only]
    )
    scene = models.CharField(
        max_length=20,
        choices=SCENE_CHOICES,
        blank=True,
        help_text="The stand-in for a missing cover. Left empty, it follows the genre.",
    )

    imported_score = models.DecimalField(
        max_digits=4,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(10)],
        help_text="From 1 to 10. It weighs as much as five members' ratings.",
    )
    imported_popularity = models.PositiveIntegerField(
        default=0, validators=[MaxValueValidator(MAX_IMPORTED_POPULARITY)]
    )
    imported_from = models.CharField(max_length=100, blank=True, editable=False)
    # Unlike the id, it travels with an export, and names the same game on another site.
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    edited_fields = models.JSONField(default=list, editable=False)
    created_at = models.DateTimeField("added", default=timezone.now, editable=False)

    # Pushed down by the features that own them, through services.set_figures.
    review_count = models.PositiveIntegerField(default=0, editable=False)
    review_sum = models.PositiveIntegerField(default=0, editable=False)
    lease_count = models.PositiveIntegerField(default=0, editable=False)
    wish_count = models.PositiveIntegerField(default=0, editable=False)
    # Null while any number can lease it.
    free_units = models.PositiveIntegerField(null=True, editable=False)
    # The platforms that it can be had on now. Empty if it has no offers, and so is on all.
    free_platform_keys = models.TextField(default="", editable=False)

    # Stored so that lists need no joins; derived.py works them out. None that lists sort by is
    # null, so the unknown sorts last on every database.
    slug = models.CharField(max_length=100, editable=False)
    title_key = models.TextField(editable=False)
    search_key = models.TextField(editable=False)
    likeness_key = SortKeyField(default="", editable=False)
    search_terms = models.TextField(default="", editable=False)
    word_keys = KeysField(default=",", editable=False)
    credits = models.TextField(default="", editable=False)
    sort_key = SortKeyField(editable=False)
    release_key = models.DateField(default=date.min, editable=False)
    genre_keys = models.TextField(default=",", editable=False)
    platform_keys = models.TextField(default=",", editable=False)
    tag_keys = models.TextField(default=",", editable=False)
    rating_tenths = models.PositiveSmallIntegerField(default=0, editable=False)
    popularity = models.BigIntegerField(default=0, editable=False)
    fame = models.PositiveSmallIntegerField(default=0, editable=False)
    # A month's. `was_cents` is the usual price, and is set only during a sale.
    price_cents = models.PositiveIntegerField(default=0, editable=False)
    was_cents = models.PositiveIntegerField(null=True, editable=False)
    shuffle_key = models.GeneratedField(
        expression=F("id") * 37 % 101, output_field=models.SmallIntegerField(), db_persist=True
    )

    objects = GameQuerySet.as_manager()

    class Meta:
        # On PostgreSQL, migrations add GIN indexes on the search terms, words and labels' keys.
        indexes = [
            _order_index("game_by_shuffle", "shuffle_key", "id"),
            _order_index("game_by_date_added", "-created_at", "-id"),
            _order_index("game_by_name", "sort_key", "id"),
            _order_index("game_by_release", "-release_key", "id"),
            _order_index("game_by_popularity", "-popularity", "-rating_tenths", "id"),
            _order_index("game_by_rating", "-rating_tenths", "id"),
            _order_index("game_by_price", "price_cents", "id"),
            models.Index(fields=["id"], condition=ON_SALE, name="game_on_sale"),
            models.Index(fields=["parent"], condition=IS_EDITION, name="game_by_parent"),
            models.Index(fields=["title_key"], name="game_by_title_key"),
            models.Index(fields=["badge"], condition=Q(badge=Badge.NEW), name="game_badged_new"),
            models.Index(fields=["id"], condition=Q(is_sample=True), name="game_samples"),
            models.Index(
                fields=["featured_position", "id"],
                condition=Q(featured_position__isnull=False),
                name="game_featured",
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(imported_score__range=(1, 10)), name="imported_score_1_to_10"
            )
        ]

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    def get_absolute_url(self) -> str:
        # Spelled out, since a list would spend a millisecond on reversing its games' addresses.
        return f"/games/{self.pk}/{quote(self.slug)}"

    @property
    def group_id(self) -> int:
        return self.parent_id or self.pk

    @property
    def genre_ids(self) -> list[int]:
        return parse_keys(self.genre_keys)

    @cached_property
    def meaningful_tags(self) -> list[Tag]:
        tags = Tag.objects.filter(pk__in=parse_keys(self.tag_keys))
        return [tag for tag in tags if tag.slug not in EMPTY_TAGS]

    @property
    def names(self) -> list[str]:
        return [self.title, *self.other_names.splitlines()]

    @property
    def studio_names(self) -> list[str]:
        return self.credits.splitlines()

    @property
    def rating(self) -> Decimal | None:
        return Decimal(self.rating_tenths).scaleb(-1) if self.rating_tenths else None

    @property
    def review_average(self) -> Decimal | None:
        if not self.review_count:
            return None
        return Decimal(rounded_tenths(self.review_sum, self.review_count)).scaleb(-1)

    @property
    def is_on_offer(self) -> bool:
        return self.status == Status.PUBLISHED and not self.is_upcoming

    @property
    def has_own_access(self) -> bool:
        """Whether a lease has something to hand over, without the site's default access."""
        return bool(self.access_url or self.access_instructions) or self.free_units is not None


def rounded_tenths(total: Decimal | int, count: int) -> int:
    """Divide exactly, and round halves up."""
    return int((total * 20 + count) // (count * 2))
