import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from crosshoc_site.operations.logs import without_secrets

register = template.Library()


@register.filter
def with_code(text: str) -> SafeString:
    """Backticks become code. The text may quote another server, and so is made safe to show."""
    return mark_safe(re.sub("`([^`]+)`", r"<code>\1</code>", escape(without_secrets(text))))
