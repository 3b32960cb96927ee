"""The rows that hang on a game: its genres in order, its screenshots, and wishes for it."""

from django.conf import settings
from django.db import models
from django.db.models import Q

from catalog.models.games import MAX_URL_LENGTH, Game, https_only
from catalog.models.labels import Genre
from catalog.pictures import picture_storage

# After any position that staff are likely to have given.
LAST_POSITION = 100


class GameGenre(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="genre_links", db_index=False)
    genre = models.ForeignKey(Genre, models.PROTECT, related_name="game_links")
    position = models.PositiveSmallIntegerField(default=0, help_text="The first sets the price.")

    class Meta:
        ordering = ["position", "id"]
        verbose_name = "genre"
        constraints = [models.UniqueConstraint(fields=["game", "genre"], name="genre_once_a_game")]

    def __str__(self) -> str:
        return str(self.genre)


class Screenshot(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="screenshots")
    position = models.PositiveSmallIntegerField(default=0)
    image = models.ImageField(upload_to="screenshots", storage=picture_storage, blank=True)
    url = models.URLField(
        "or an address", max_length=MAX_URL_LENGTH, blank=True, validators=[https_only]
    )
    # Only the demo's fictional games show scenes as screenshots.
    scene = models.CharField(max_length=20, blank=True, editable=False)

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.CheckConstraint(condition=~Q(image="", url="", scene=""), name="shows_something")
        ]

    def __str__(self) -> str:
        return f"Screenshot {self.position}"


class Wish(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="wishes")
    game = models.ForeignKey(Game, models.CASCADE, related_name="wishes")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "wishes"
        constraints = [models.UniqueConstraint(fields=["user", "game"], name="wish_once")]

    def __str__(self) -> str:
        return f"{self.user} wishes for {self.game}"
