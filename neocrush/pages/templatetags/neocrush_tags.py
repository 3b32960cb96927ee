from datetime import datetime
from math import ceil

from django import template
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from neocrush.engine.board import parse_board

register = template.Library()


@register.simple_tag
def gem(written: str) -> SafeString:
    return format_html('<i class="gem" data-gem="{}"></i>', written)


@register.simple_tag
def small_board(rows: list[str]) -> SafeString:
    gems = format_html_join("", "{}", ([gem(each)] for each in parse_board(rows)))
    return format_html('<span class="small-board" aria-hidden="true">{}</span>', gems)


@register.filter
def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


@register.simple_tag
def time_left(until: datetime) -> SafeString:
    seconds = ceil(max((until - timezone.now()).total_seconds(), 0))
    return format_html('<time-left data-seconds="{}">{}</time-left>', seconds, clock(seconds))


@register.simple_tag(takes_context=True)
def post_fields(context: template.Context) -> SafeString:
    """What every button's form needs: the CSRF token, and the page to come back to."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="back" value="{}">',
        context["csrf_token"],
        template.Variable("here").resolve(context),
    )


@register.filter
def days_in_a_row(streak: int) -> str:
    return f"{streak} days in a row" if streak > 1 else "1 day"
