"""Import jobs, and the change that each made to each game, which undoing reads."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from catalog.models.games import Game

# A worker reports far more often than this, even while it reads the largest upload.
SILENT_WHEN_DEAD = timedelta(minutes=3)


class Stage(models.TextChoices):
    QUEUED = "queued", "Waiting"
    RUNNING = "running", "Running"
    PREVIEWED = "previewed", "Ready to import"
    DONE = "done", "Imported"
    STOPPED = "stopped", "Stopped"
    FAILED = "failed", "Failed"
    UNDONE = "undone", "Undone"


class ImportJob(models.Model):
    file_name = models.CharField(max_length=255)
    # In the database, so that any worker can read it and no address leads to it.
    data = models.BinaryField()
    digest = models.CharField(max_length=64, blank=True)
    # Its file, which may be of any size, is not kept.
    is_by_command = models.BooleanField("by command", default=False)
    uploaded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField("uploaded", default=timezone.now)

    options = models.JSONField(default=dict)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.QUEUED)
    heard_at = models.DateTimeField(default=timezone.now)
    games_done = models.PositiveIntegerField(default=0)
    games_in_all = models.PositiveIntegerField(default=0)
    report = models.JSONField(default=dict)
    obstacle = models.TextField(blank=True)
    # Set from when staff ask for it to be undone, and in the end holding what that came to.
    undoing = models.JSONField(null=True)

    class Meta:
        ordering = ["-created_at"]
        verbose_name = "import"

    def __str__(self) -> str:
        return self.file_name

    @property
    def is_busy(self) -> bool:
        return self.stage in (Stage.QUEUED, Stage.RUNNING)

    @property
    def is_preview(self) -> bool:
        return bool(self.options.get("dry_run"))

    @property
    def is_being_undone(self) -> bool:
        return self.undoing is not None

    @property
    def has_halted(self) -> bool:
        return self.stage in (Stage.STOPPED, Stage.FAILED)


class ImportedChange(models.Model):
    """What an import did to one game, so that it can be undone."""

    job = models.ForeignKey(ImportJob, models.CASCADE, related_name="changes")
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    is_new = models.BooleanField()
    # For a game that was there: "fields" with their values before and after, what was added to
    # its "lists" and "removed" from them, and the "rows" that were tied to it.
    record = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"{self.job} and {self.game}"
