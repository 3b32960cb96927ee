import re

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from deck.models import Order, OrderLine, Payment, RefundRequest

MAX_MESSAGE_LENGTH = 4000


class Thread(models.Model):
    """A conversation between the staff and one member or visitor."""

    class Topic(models.TextChoices):
        IDEA = "idea", "An idea"
        PROBLEM = "problem", "Something is broken"
        LEASE = "lease", "A lease or payment"
        OTHER = "other", "Something else"

    class State(models.TextChoices):
        """Sorted by value from Z to A, they are in the inbox's order."""

        WAITING = "waiting", "Waiting for staff"
        REPLIED = "replied", "Answered"
        CLOSED = "closed"

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="threads"
    )
    # Where a visitor wants the answer. Nobody has checked that it is theirs.
    email = models.EmailField("mail address", blank=True)
    topic = models.CharField(max_length=10, choices=Topic, default=Topic.IDEA)
    subject = models.CharField(max_length=100)
    order = models.ForeignKey(Order, models.CASCADE, null=True, related_name="threads")
    # The games of the order that it is about. With none, it is about them all.
    lines = models.ManyToManyField(OrderLine, related_name="+")
    refund_request = models.OneToOneField(
        RefundRequest, models.CASCADE, null=True, related_name="thread"
    )
    state = models.CharField(max_length=7, choices=State, default=State.WAITING, db_index=True)
    # By the member.
    is_unread = models.BooleanField(default=False)
    created_at = models.DateTimeField("begun", default=timezone.now)
    updated_at = models.DateTimeField("last message", default=timezone.now)

    class Meta:
        ordering = ["-updated_at", "-id"]
        verbose_name = "conversation"
        # Apart from the usual ones, so that curators can read feedback and nothing of orders.
        permissions = [
            ("view_order_thread", "Can view conversation about an order"),
            ("change_order_thread", "Can change conversation about an order"),
        ]

    def __str__(self) -> str:
        return self.subject

    def get_absolute_url(self) -> str:
        return reverse("thread", args=[self.pk])

    @property
    def address(self) -> str:
        """Where answers are mailed, if anywhere."""
        return (self.user and self.user.email) or self.email

    @property
    def open_request(self) -> RefundRequest | None:
        request = self.refund_request
        return request if request and not request.closed_at else None

    @property
    def payment(self) -> Payment | None:
        """The one that a refund would be of."""
        if self.refund_request:
            return self.refund_request.payment
        return self.order.payments.last() if self.order else None

    @property
    def permission_to_answer(self) -> str:
        return "support.change_order_thread" if self.order_id else "support.change_thread"


class Message(models.Model):
    class Kind(models.TextChoices):
        CUSTOMER = "customer"
        STAFF = "staff"
        # Written by the site, such as what has become of a refund.
        NOTE = "note"

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="messages")
    kind = models.CharField(max_length=8, choices=Kind)
    # Which of the staff wrote it. Members are not shown that.
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    # What a note is about, so that the rest of that story goes to the same threads.
    refund = models.ForeignKey("deck.Refund", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Message {self.pk}"


class Policy(models.Model):
    """The Terms, the Privacy Policy or the Refund Policy, which every checkout links to."""

    slug = models.SlugField(primary_key=True, editable=False)
    title = models.CharField(max_length=100)
    text = models.TextField(help_text="Plain text. A line that starts with # is a heading.")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name_plural = "policies"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("policy", args=[self.slug])

    @property
    def blocks(self) -> list[tuple[bool, str]]:
        """Each heading and paragraph, and whether it is a heading."""
        spaced = re.sub(r"(?m)^#.*", r"\n\g<0>\n", self.text.replace("\r\n", "\n"))
        blocks = filter(None, map(str.strip, spaced.split("\n\n")))
        return [(block.startswith("#"), block.lstrip("# ")) for block in blocks]
