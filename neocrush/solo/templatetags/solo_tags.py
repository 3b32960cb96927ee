from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from neocrush.solo.services.progress import MAX_STARS

register = template.Library()


@register.simple_tag
def earned(stars: int) -> SafeString:
    marks = [["won" if place < stars else ""] for place in range(MAX_STARS)]
    return format_html(
        '<span class="earned" role="img" aria-label="{} of {} stars">{}</span>',
        stars,
        MAX_STARS,
        format_html_join("", '<i class="{}"></i>', marks),
    )
