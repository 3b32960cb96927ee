"""Lists, cards and the links to lists are drawn by Jinja, from templates/catalog/lists.

They hold most of a page's variables, and Django's engine takes several times as long over each.
"""

from functools import cache
from typing import Any

from django.conf import settings
from django.template import defaultfilters
from django.urls import reverse
from django.utils.safestring import SafeString
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from catalog.text import slug_of
from crosshoc_site.foundation.web.templatetags import ui


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(settings.ASSETS_DIR / "templates/catalog/lists"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=settings.DEBUG,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "icon": ui.icon,
        "stars": ui.stars,
        "url": lambda name, *arguments: reverse(name, args=arguments),
    }
    environment.filters |= {
        "date": defaultfilters.date,
        "intcomma": "{:,}".format,
        "pluralize": defaultfilters.pluralize,
        "slugify": slug_of,
        "truncatechars": defaultfilters.truncatechars,
    }
    return environment


def draw(template: str, context: dict[str, Any]) -> SafeString:
    return SafeString(_environment().get_template(template).render(context))


def draw_piece(macro: str, *arguments: object) -> SafeString:
    """Call one of the macros in cards.jinja."""
    return SafeString(getattr(_environment().get_template("cards.jinja").module, macro)(*arguments))
