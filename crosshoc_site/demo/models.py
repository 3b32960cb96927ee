from django.db import models


class DemoState(models.Model):
    """One row, while the site holds samples."""

    dated_for = models.DateField(help_text="The day that the samples' dates count from.")

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_demo_state")]

    def __str__(self) -> str:
        return f"Samples as of {self.dated_for}"
