from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import models

# Among the sample accounts, these are the characters: nobody signs in as one.
WITHOUT_PASSWORD = models.Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)


class DemoState(models.Model):
    """One row, while the site holds samples."""

    dated_for = models.DateField(help_text="The day that the samples' dates count from.")

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_demo_state")]

    def __str__(self) -> str:
        return f"Samples as of {self.dated_for}"
