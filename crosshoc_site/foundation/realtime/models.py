from django.conf import settings
from django.db import models
from django.utils import timezone


class Process(models.Model):
    """A server process, for as long as it keeps saying so."""

    id = models.UUIDField(primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.pk)


class Attendance(models.Model):
    """How many sockets one person, or all visitors together, have at one place in one process."""

    process = models.ForeignKey(Process, models.CASCADE, related_name="attendances")
    place = models.CharField(max_length=60, db_index=True)
    person = models.BigIntegerField(db_index=True, help_text="A member's id, or else 0.")
    sockets = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.place


class Outage(models.Model):
    """A time in which no server process reached the database."""

    began_at = models.DateTimeField(unique=True)
    ended_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Outage from {self.began_at}"


class Slowdown(models.Model):
    """A second in which some server process kept visitors waiting for their pages."""

    second = models.DateTimeField(primary_key=True)

    def __str__(self) -> str:
        return f"Slowdown at {self.second}"


class Subject(models.TextChoices):
    CHALLENGE = "challenge", "Challenges and rematches"
    TURN = "turn", "Your turn, in a game that you do not have open"
    TOURNAMENT = "tournament", "Tournament check-ins and rounds"
    UNLOCK = "unlock", "Achievements and trophies"
    CLUB = "club", "Your clubs, guilds and mentoring"
    BROADCAST = "broadcast", "Your clubs' broadcasts"
    LEASE = "lease", "Leases that are ending"
    CHECK_IN_MAIL = "check-in mail", "Also a mail when check-in opens"


class Notification(models.Model):
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="notifications", db_index=False
    )
    subject = models.CharField(max_length=16, choices=Subject)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    text = models.CharField(max_length=200)
    url = models.CharField(max_length=120)
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
    is_read = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["user", "-id"], name="notification_by_user")]

    def __str__(self) -> str:
        return f"{self.actor.name} {self.text}" if self.actor else self.text


class OptOut(models.Model):
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="opt_outs", db_index=False
    )
    subject = models.CharField(max_length=16, choices=Subject)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "subject"], name="one_opt_out")]

    def __str__(self) -> str:
        return self.subject
