"""Files that staff have uploaded, on their way into the catalog."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

# A worker reports far more often than this, even while it reads the largest upload.
SILENT_WHEN_DEAD = timedelta(minutes=3)


class Stage(models.TextChoices):
    QUEUED = "queued", "Waiting"
    RUNNING = "running", "Running"
    PREVIEWED = "previewed", "Ready to import"
    DONE = "done", "Imported"
    STOPPED = "stopped", "Stopped"


class ImportJob(models.Model):
    file_name = models.CharField(max_length=255)
    # In the database, so that any worker can read it and no address leads to it.
    data = models.BinaryField()
    uploaded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField("uploaded", default=timezone.now)

    options = models.JSONField(default=dict)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.QUEUED)
    heard_at = models.DateTimeField(default=timezone.now)
    games_done = models.PositiveIntegerField(default=0)
    games_in_all = models.PositiveIntegerField(default=0)
    report = models.JSONField(default=dict)
    obstacle = models.TextField(blank=True)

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
