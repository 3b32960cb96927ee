from django.db import models


class JobRun(models.Model):
    """A scheduled job's last success and last failure, in whichever process that was."""

    name = models.CharField(max_length=80, primary_key=True)
    interval = models.FloatField(help_text="In seconds.")
    succeeded_at = models.DateTimeField(null=True)
    duration = models.FloatField(null=True, help_text="Of the last success, in seconds.")
    failed_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    is_failing = models.BooleanField(default=False)

    class Meta:
        verbose_name = "scheduled job"
        default_permissions = ["view"]

    def __str__(self) -> str:
        return self.name
