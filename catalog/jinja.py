"""The Jinja backend of `TEMPLATES`, which renders lists and cards (templates/catalog/lists/).

They hold most of a page's variables, and Django's engine takes several times as long over each.
"""

from typing import Any

from django.conf import settings
from django.template import defaultfilters, loader
from django.urls import reverse
from django.utils.safestring import SafeString
from jinja2 import Environment, StrictUndefined

from catalog.text import slug_of
from crosshoc_site.foundation.web.money import money
from crosshoc_site.foundation.web.templatetags import ui


def environment(**options: Any) -> Environment:
    jinja = Environment(**options | {"undefined": StrictUndefined})
    jinja.globals |= {
        "icon": ui.icon,
        "settings": settings,
        "stars": ui.stars,
        "url": lambda name, *arguments: reverse(name, args=arguments),
    }
    jinja.filters |= {
        "date": defaultfilters.date,
        "money": money,
        "intcomma": "{:,}".format,
        "pluralize": defaultfilters.pluralize,
        "slugify": slug_of,
        "truncatechars": defaultfilters.truncatechars,
    }
    return jinja


def render_jinja(template: str, context: dict[str, Any]) -> SafeString:
    return SafeString(loader.render_to_string(template, context, using="jinja2"))


def render_macro(name: str, *arguments: object) -> SafeString:
    """Call one of the macros in cards.jinja."""
    cards: Any = loader.get_template("cards.jinja", using="jinja2")
    return SafeString(getattr(cards.template.module, name)(*arguments))
