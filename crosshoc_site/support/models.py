import re

from django.conf import settings
from django.db import models
from django.urls import reverse


class Feedback(models.Model):
    class Topic(models.TextChoices):
        IDEA = "idea", "An idea"
        PROBLEM = "problem", "Something is broken"
        LEASE = "lease", "A lease or payment"
        OTHER = "other", "Something else"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    topic = models.CharField(max_length=10, choices=Topic, default=Topic.IDEA)
    message = models.TextField(max_length=4000)
    email = models.EmailField("mail address", blank=True, help_text="If you would like an answer.")
    is_handled = models.BooleanField("handled", default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "feedback"

    def __str__(self) -> str:
        return self.message[:80]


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
