"""Tags and filters that every template may use without `{% load %}`."""

from datetime import datetime
from decimal import Decimal
from functools import cache, lru_cache

from django import template
from django.template.defaultfilters import date
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from crosshoc_site.foundation.web.edits import seen_field
from crosshoc_site.foundation.web.money import money

register = template.Library()
register.simple_tag(seen_field, name="seen")
register.filter(money)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("img/icons.svg"),
        name,
    )


@register.simple_tag
@lru_cache(200, typed=True)
def stars(rating: Decimal | int) -> SafeString:
    """Draw a rating out of ten as five stars, to the nearest half."""
    halves = int(rating + Decimal("0.5"))
    return format_html(
        '<span class="stars" style="--halves:{}" role="img" aria-label="{} out of 10"></span>',
        halves,
        rating,
    )


@register.simple_tag
def local_time(moment: datetime) -> SafeString:
    """In UTC, until its script has put it in the reader's own zone."""
    return format_html(
        '<local-time><time datetime="{}">{} UTC</time></local-time>',
        moment.isoformat(timespec="seconds"),
        date(moment, "D j M Y, H:i"),
    )
