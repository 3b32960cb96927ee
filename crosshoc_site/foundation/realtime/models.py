from django.db import models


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
