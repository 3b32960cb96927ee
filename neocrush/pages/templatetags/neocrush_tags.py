from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from neocrush.chat.models import MAX_LENGTH
from neocrush.chat.services import REACTIONS
from neocrush.engine.board import parse_board
from neocrush.hub.themes import club_look, event_look
from neocrush.solo.services.progress import MAX_STARS

register = template.Library()
register.filter(club_look)
register.filter(event_look)


@register.simple_tag
def gem(written: str) -> SafeString:
    return format_html('<i class="gem" data-gem="{}"></i>', written)


@register.simple_tag
def small_board(rows: list[str]) -> SafeString:
    gems = format_html_join("", "{}", ([gem(each)] for each in parse_board(rows)))
    return format_html('<span class="small-board" aria-hidden="true">{}</span>', gems)


@register.simple_tag
def earned(stars: int) -> SafeString:
    marks = [["won" if place < stars else ""] for place in range(MAX_STARS)]
    return format_html(
        '<span class="earned" role="img" aria-label="{} of {} stars">{}</span>',
        stars,
        MAX_STARS,
        format_html_join("", '<i class="{}"></i>', marks),
    )


@register.filter
def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


@register.inclusion_tag("neocrush/chat/chat.html", takes_context=True)
def chat(context: template.Context, room: str) -> dict[str, Any]:
    page = {name: context.get(name) for name in ("user", "come_back", "csrf_token")}
    return page | {"room": room, "reactions": REACTIONS, "max_length": MAX_LENGTH}


@register.simple_tag(takes_context=True)
def post_fields(context: template.Context) -> SafeString:
    """What every button's form needs: the CSRF token, and the page to come back to."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="back" value="{}">',
        context["csrf_token"],
        template.Variable("here").resolve(context),
    )


@register.inclusion_tag("neocrush/clubs/button.html", takes_context=True)
def club_button(
    context: template.Context, action: str, label: str, key: object = "", **options: str
) -> dict[str, Any]:
    """A button for one of `club_actions`, with an optional `style` and question to `confirm`."""
    page = {name: context.get(name) for name in ("club", "here", "csrf_token")}
    return page | {"action": action, "label": label, "key": key} | options
