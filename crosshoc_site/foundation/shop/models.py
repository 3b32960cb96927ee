from typing import ClassVar, Self

from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Q
from django.templatetags.static import static
from django.utils.functional import cached_property

from crosshoc_site.foundation.shop import colours

USUAL_ACCENT = "#cdf54f"


class Shop(models.Model):
    """One row, which a migration makes."""

    name = models.CharField(max_length=40, default="Crosshoc", help_text="On every page and mail.")
    logo = models.ImageField(upload_to="logos", blank=True)
    accent = models.CharField(
        "accent colour",
        max_length=7,
        default=USUAL_ACCENT,
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", "Write a colour like #cdf54f.")],
        help_text="For buttons and links. Links are made lighter or darker, to stay readable.",
    )
    legal_address = models.TextField(
        max_length=500,
        blank=True,
        help_text="The seller's legal name and address, for the foot of pages, mail and invoices.",
    )
    tax_id = models.CharField(
        "tax number", max_length=60, blank=True, help_text="With its name, as in VAT DE123456789."
    )

    _last_read: ClassVar[Self | None] = None

    class Meta:
        verbose_name = verbose_name_plural = "shop details"
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_shop")]

    def __str__(self) -> str:
        return "Shop details"

    @classmethod
    def read(cls) -> Self:
        cls._last_read = cls.objects.get()
        return cls._last_read

    @classmethod
    def last_read(cls) -> Self:
        """For error pages, which cannot count on the database."""
        return cls._last_read or cls()

    @property
    def logo_url(self) -> str:
        return self.logo.url if self.logo else static("img/logo.svg")

    @cached_property
    def style(self) -> str:
        palette = colours.palette(self.accent) if self.accent != USUAL_ACCENT else {}
        return "".join(f"--{name}:#{bytes(colour).hex()};" for name, colour in palette.items())

    @property
    def legal_lines(self) -> list[str]:
        return list(filter(None, map(str.strip, [*self.legal_address.splitlines(), self.tax_id])))

    @property
    def signature(self) -> str:
        return "\n".join(dict.fromkeys([self.name, *self.legal_lines]))
