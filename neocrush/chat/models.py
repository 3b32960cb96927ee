from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

MAX_LENGTH = 500


class Message(models.Model):
    room = models.CharField(max_length=60)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="messages")
    text = models.CharField(max_length=MAX_LENGTH)
    sent_at = models.DateTimeField(default=timezone.now)
    is_hidden = models.BooleanField("hidden", default=False)
    is_reported = models.BooleanField("reported", default=False)

    class Meta:
        indexes = [
            models.Index(fields=["room", "-id"], name="message_by_room"),
            models.Index(fields=["author", "sent_at"], name="message_by_author"),
            models.Index(fields=["id"], condition=Q(is_reported=True), name="message_reported"),
        ]

    def __str__(self) -> str:
        return self.text[:60]


class MessageReport(models.Model):
    message = models.ForeignKey(Message, models.CASCADE, related_name="reports")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["message", "user"], name="one_chat_report")]

    def __str__(self) -> str:
        return f"Report by {self.user}"


class Mute(models.Model):
    """`user` does not see the messages of `other`. With `is_block` they cannot meet either."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="mutes")
    other = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    is_block = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "other"], name="one_mute_each")]

    def __str__(self) -> str:
        return f"{self.user} mutes {self.other}"


class Silence(models.Model):
    """Staff have barred this member from chat and voice until a given time."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="silence")
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Member {self.user_id}"
