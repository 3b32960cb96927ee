import uuid
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Count, Q
from django.utils import timezone

from catalog.models import Game
from catalog.models.labels import MAX_LABEL_LENGTH
from crosshoc_site.foundation.database import encryption
from crosshoc_site.foundation.files.storage import uploads

OVERDUE_AFTER = timedelta(days=3)


def _is_free(way: str = "") -> Q:
    """A unit that this site's secret key cannot decrypt is of no use to a member."""
    lookups = {"retired_at": None, "loan": None, "encrypted_with": encryption.current().name}
    return Q(**{way + name: value for name, value in lookups.items()})


class OfferQuerySet(models.QuerySet["Offer"]):
    def with_free(self) -> Self:
        return self.annotate(free=Count("units", filter=_is_free("units__"))).order_by("id")


class Offer(models.Model):
    """A game on one platform. A game with no stored offer is unlimited on all of its platforms."""

    class Kind(models.TextChoices):
        KEY = "key", "Keys"
        ACCOUNT = "account", "Accounts"
        COPY = "copy", "Physical copies"
        UNLIMITED = "unlimited", "Unlimited, by the access link"

    # Not PROTECT, which would count as an order and keep the game from being a draft.
    game = models.ForeignKey(Game, models.RESTRICT, related_name="offers")
    platform = models.CharField(max_length=MAX_LABEL_LENGTH, help_text="Such as PC or Switch.")
    kind = models.CharField("backed by", max_length=9, choices=Kind, default=Kind.KEY)

    objects = OfferQuerySet.as_manager()
    # From `with_free`.
    free: int

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "platform"], name="offer_once")]

    def __str__(self) -> str:
        return f"{self.game.title} on {self.platform}"

    @property
    def lease_url(self) -> str:
        """By ids alone, since a notification's address has to be short."""
        return f"/games/{self.game_id}?offer={self.pk}#lease"

    @property
    def is_unlimited(self) -> bool:
        return self.kind == self.Kind.UNLIMITED

    @property
    def available(self) -> int | None:
        return None if self.is_unlimited else self.free


class UnitQuerySet(models.QuerySet["Unit"]):
    def free(self) -> Self:
        return self.filter(_is_free()).order_by("id")


class Unit(models.Model):
    """One key, account or physical copy.

    Its text never changes: a reset retires it and adds another. An old sheet of stock therefore
    cannot bring back a password that no longer works.
    """

    offer = models.ForeignKey(Offer, models.PROTECT, related_name="units")
    ciphertext = models.TextField()
    # A keyed hash, by which the same text is recognised without decrypting every unit.
    fingerprint = models.CharField(max_length=64, db_index=True)
    encrypted_with = models.CharField(max_length=16)
    created_at = models.DateTimeField("added", default=timezone.now)
    retired_at = models.DateTimeField("retired", null=True)

    objects = UnitQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["offer", "fingerprint"], condition=Q(retired_at=None), name="unit_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.offer.kind.capitalize()} {self.pk} of {self.offer}"

    @property
    def text(self) -> str | None:
        """None if it was encrypted under a secret key that the site no longer has."""
        return encryption.decrypt(self.ciphertext)

    @property
    def label(self) -> str:
        """For lists, which show no key. A copy's text is no secret, and is how staff find it."""
        is_copy = self.offer.kind == Offer.Kind.COPY
        return (is_copy and self.text) or f"{self.offer.kind.capitalize()} {self.pk}"

    def set_text(self, text: str) -> Self:
        cipher = encryption.current()
        self.ciphertext, self.encrypted_with = cipher.encrypt(text), cipher.name
        self.fingerprint = cipher.fingerprint(text)
        return self

    @property
    def standing(self) -> str:
        """It changes whenever the unit is retired, or its loan begins, ends or changes state."""
        loan = getattr(self, "loan", None)
        return f"{loan.state} {loan.pk}" if loan else "retired" if self.retired_at else "free"


class Loan(models.Model):
    """Ties a unit to one seat of a member's, from their order until staff have reclaimed it."""

    class State(models.TextChoices):
        RESERVED = "reserved"
        LENT = "lent"
        DUE = "due", "To reclaim"

    offer = models.ForeignKey(Offer, models.PROTECT, related_name="loans")
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="loans", verbose_name="leased by"
    )
    seat = models.PositiveSmallIntegerField()
    # One to one, so the database itself keeps a unit from being with two. Null while one is owed.
    unit = models.OneToOneField(Unit, models.PROTECT, null=True, related_name="loan")
    state = models.CharField(max_length=8, choices=State, default=State.RESERVED)
    since = models.DateTimeField(default=timezone.now)
    # Nobody else is shown the unit until staff have reclaimed it.
    shown_to = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    # While one order is replacing another, so that the queue does not get the unit in between.
    kept_until = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "unit that is out"
        verbose_name_plural = "units that are out"
        constraints = [
            models.UniqueConstraint(fields=["offer", "owner", "seat"], name="one_unit_a_seat")
        ]

    def __str__(self) -> str:
        return f"Seat {self.seat} of member {self.owner_id}'s {self.offer}"

    @property
    def is_overdue(self) -> bool:
        return self.state == self.State.DUE and self.since + OVERDUE_AFTER <= timezone.now()


class Hold(models.Model):
    """A member's place in the queue for an offer."""

    offer = models.ForeignKey(Offer, models.CASCADE, related_name="holds")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="holds")
    created_at = models.DateTimeField("joined", default=timezone.now)
    # Set once a unit is being kept for them.
    ready_until = models.DateTimeField("kept until", null=True)

    class Meta:
        ordering = ["id"]
        verbose_name = "place in a queue"
        verbose_name_plural = "queues"
        constraints = [models.UniqueConstraint(fields=["offer", "user"], name="one_hold_an_offer")]

    def __str__(self) -> str:
        return f"Member {self.user_id} waits for {self.offer}"


class Download(models.Model):
    """A file for those who may play a game."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.RESTRICT, related_name="downloads")
    name = models.CharField("file name", max_length=200)
    note = models.CharField(max_length=200, blank=True, help_text="Such as “For Windows”.")
    size = models.PositiveBigIntegerField()
    # The file's date as its uploader's browser gave it, so that only the same file is resumed.
    modified = models.BigIntegerField(default=0)
    is_complete = models.BooleanField("complete", default=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def file(self) -> str:
        """Among the uploads, so that backups have it. Only `.webp` files are public there."""
        return f"downloads/{self.pk.hex}"

    @property
    def received(self) -> int:
        return uploads().received(self.file, self.size)
