from django.conf import settings
from django.db import models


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
