from dataclasses import dataclass

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token

from crosshoc_site.foundation.realtime.audience import Audience

register = template.Library()


@dataclass(eq=False)
class SeenBy(template.Node):
    readers: FilterExpression
    theirs: NodeList
    others: NodeList

    def render(self, context: template.Context) -> str:
        audience: Audience = context["audience"]
        named = self.readers.resolve(context) or ()
        readers = audience.ids.intersection([named] if isinstance(named, int) else named)
        if not readers:
            return self.others.render(context)
        if readers == audience.ids:
            return self.theirs.render(context)
        return audience.fork(readers, self.theirs.render(context), self.others.render(context))


@register.tag
def seen_by(parser: Parser, token: Token) -> SeenBy:
    """In a live region, `{% seen_by ids %}…{% else %}…{% endseen_by %}` is the `if` on its reader.

    It takes one member's id, or any number. The `else` may be left out.
    """
    _, readers = token.split_contents()
    theirs, others = parser.parse(["else", "endseen_by"]), NodeList()
    if parser.next_token().contents == "else":
        others = parser.parse(["endseen_by"])
        parser.delete_first_token()
    return SeenBy(parser.compile_filter(readers), theirs, others)
