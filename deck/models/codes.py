from decimal import Decimal

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Upper

from crosshoc_site.foundation.web.money import validate_amount

MAX_CODE_LENGTH = 24


class DiscountCode(models.Model):
    text = models.CharField(
        "code",
        max_length=MAX_CODE_LENGTH,
        validators=[RegexValidator(r"^[A-Za-z0-9-]+\Z", "Use letters, digits and hyphens.")],
        help_text="Members type it in any case. It is for prepaid leases.",
    )
    percent = models.PositiveSmallIntegerField(
        "percent off",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
    )
    amount = models.DecimalField(
        "or an amount off",
        max_digits=9,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(Decimal("0.01")), validate_amount],
    )
    least_total = models.DecimalField(
        "smallest order",
        max_digits=9,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
    )
    starts_at = models.DateTimeField("from", null=True, blank=True, help_text="In UTC.")
    ends_at = models.DateTimeField("until", null=True, blank=True)
    most_uses = models.PositiveIntegerField(
        "uses in all", null=True, blank=True, help_text="Leave it empty for no limit."
    )
    most_uses_each = models.PositiveIntegerField(
        "uses for each member", null=True, blank=True, default=1
    )
    is_active = models.BooleanField("active", default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Upper("text"), name="code_once", violation_error_message="That code exists already."
            ),
            models.CheckConstraint(
                condition=Q(percent=None) ^ Q(amount=None),
                name="code_takes_one_thing_off",
                violation_error_message="Give either a percentage or an amount.",
            ),
        ]

    def __str__(self) -> str:
        return self.text

    def clean(self) -> None:
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValidationError({"ends_at": "A code has to end after it begins."})

    @property
    def terms(self) -> str:
        """A page sends this back, to show what the code took off when it was drawn."""
        return f"{self.pk}:{self.percent}:{self.amount}"
