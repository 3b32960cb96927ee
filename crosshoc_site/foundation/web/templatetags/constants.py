"""Quicker `url`, `static` and `icon` tags: a call with only literals is worked out once."""

import re
from collections.abc import Callable

from django import template
from django.template import defaulttags
from django.template.base import Parser, Token
from django.templatetags.static import do_static

from crosshoc_site.foundation.web.templatetags import ui

Tag = Callable[[Parser, Token], template.Node]

register = template.Library()
_LITERAL = re.compile("'[^']*'|\"[^\"]*\"")


class Constant(template.Node):
    def __init__(self, node: template.Node) -> None:
        self._node, self._text = node, ""

    def render(self, context: template.Context) -> str:
        self._text = self._text or self._node.render(context)
        return self._text


def _once_if_literal(tag: Tag) -> Tag:
    def compile_tag(parser: Parser, token: Token) -> template.Node:
        node, arguments = tag(parser, token), token.split_contents()[1:]
        return Constant(node) if all(map(_LITERAL.fullmatch, arguments)) else node

    return compile_tag


register.tag("url", _once_if_literal(defaulttags.url))
register.tag("static", _once_if_literal(do_static))
register.tag("icon", _once_if_literal(ui.register.tags["icon"]))
