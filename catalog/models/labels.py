"""Labels: the genres, platforms, studios and tags that a game can have."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models

from catalog.text import slug_of

MAX_LABEL_LENGTH = 100
# Other sites' words for "no particular kind". They are kept, but make no two games alike.
EMPTY_TAGS = ("general", "miscellaneous", "misc", "other")


class Label(models.Model):
    name = models.CharField(max_length=MAX_LABEL_LENGTH)
    slug = models.CharField(max_length=100, unique=True, editable=False)

    class Meta:
        abstract = True
        ordering = ["slug"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        """Give a new label its slug. A renamed one keeps it, so that shared links go on working."""
        slug = slug_of(self.name)
        if self.name and not slug:
            raise ValidationError({"name": "A name needs a letter or a digit."})
        if self._others().filter(slug=slug).exists():
            raise ValidationError({"name": "That name exists already."})
        self.slug = self.slug or slug

    def _others(self) -> models.QuerySet[Any]:
        return type(self)._default_manager.exclude(pk=self.pk)


class Genre(Label):
    price = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MaxValueValidator(999)],
        help_text="In dollars or the like, or in hundreds of yen. A month costs about 35% of it. "
        "A game's first priced genre decides.",
    )
    hue = models.PositiveSmallIntegerField(
        default=250, validators=[MaxValueValidator(359)], help_text="The badge's colour, 0 to 359."
    )


class GenreAlias(models.Model):
    word = models.CharField(
        max_length=MAX_LABEL_LENGTH,
        help_text="As an imported file writes it. A word may be listed under several genres.",
    )
    genre = models.ForeignKey(Genre, models.CASCADE, related_name="aliases")
    position = models.PositiveSmallIntegerField(
        default=0, help_text="Orders the genres of a word that gives several."
    )

    class Meta:
        ordering = ["word", "position", "id"]
        verbose_name_plural = "genre aliases"
        constraints = [
            models.UniqueConstraint(fields=["word", "genre"], name="alias_once_per_genre")
        ]

    def __str__(self) -> str:
        return self.word


class MergeableLabel(Label):
    # A label that was merged stays, so that links and imports that use its name find the other.
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, editable=False, related_name="other_spellings"
    )

    class Meta(Label.Meta):
        abstract = True

    def _others(self) -> models.QuerySet[Any]:
        """It may be renamed to one of its own aliases."""
        return super()._others().exclude(merged_into=self.pk or 0)


class Platform(MergeableLabel):
    pass


class Developer(MergeableLabel):
    pass


class Tag(MergeableLabel):
    pass
