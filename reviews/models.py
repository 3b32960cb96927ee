from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Value
from django.urls import reverse
from django.utils import timezone

from catalog.models import Game
from crosshoc_site.foundation.accounts.models import User
from deck.models import Lease

RATINGS = range(1, 11)
MAX_COMMENT_LENGTH = 5000


class ReviewQuerySet(models.QuerySet["Review"]):
    def shown(self) -> Self:
        return self.filter(is_hidden=False)

    def as_seen_by(self, reader: User | None) -> Self:
        leases = Lease.objects.genuine().filter(user=OuterRef("user"), game=OuterRef("game"))
        own = {"review": OuterRef("pk"), "user": reader}
        return self.select_related("user").annotate(
            has_leased=Exists(leases),
            is_voted=Exists(Vote.objects.filter(**own)) if reader else Value(False),
            is_reported=Exists(ReviewReport.objects.filter(**own)) if reader else Value(False),
        )


class Review(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="reviews")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="reviews")
    rating = models.PositiveSmallIntegerField()
    comment = models.TextField(blank=True)
    has_spoilers = models.BooleanField("spoilers", default=False)
    is_hidden = models.BooleanField("hidden", default=False)
    is_in_queue = models.BooleanField(default=False, editable=False)
    # Its author deleted it while it was hidden.
    is_withdrawn = models.BooleanField(default=False, editable=False)
    is_sample = models.BooleanField(default=False, editable=False)
    helpful_count = models.PositiveIntegerField("helpful", default=0, editable=False)
    created_at = models.DateTimeField("written", default=timezone.now)
    edited_at = models.DateTimeField("edited", null=True, editable=False)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["game", "-helpful_count", "-created_at"], name="review_by_votes"),
            models.Index(fields=["id"], condition=models.Q(is_in_queue=True), name="review_queue"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["game", "user"], name="one_review_a_member"),
            models.CheckConstraint(condition=models.Q(rating__range=(1, 10)), name="rated_1_to_10"),
        ]

    def __str__(self) -> str:
        return f"Member {self.user_id} on {self.game}"

    def get_absolute_url(self) -> str:
        return reverse("reviews", args=[self.game_id, self.game.slug])

    @property
    def author_name(self) -> str:
        return "Sample review" if self.is_sample else self.user.username


class QueuedReview(Review):
    """A review that members have reported, or a hidden one that its author has rewritten."""

    class Meta:
        proxy = True
        verbose_name = "reported review"
        verbose_name_plural = "moderation queue"


class Vote(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="votes", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="review_votes")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "user"], name="vote_once")]

    def __str__(self) -> str:
        return f"Member {self.user_id} found review {self.review_id} helpful"


class Reason(models.TextChoices):
    SPOILERS = "spoilers", "Unmarked spoilers"
    ABUSE = "abuse", "Abuse or hate"
    SPAM = "spam", "Spam or advertising"
    OFF_TOPIC = "off-topic", "Not about the game"


class ReviewReport(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="reports", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    reason = models.CharField(max_length=10, choices=Reason)
    note = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["review", "user"], name="report_once")]

    def __str__(self) -> str:
        return self.get_reason_display()
