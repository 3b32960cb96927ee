"""What search engines and link previews are told about a page."""

import json
from dataclasses import dataclass, field
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.utils.safestring import SafeString, mark_safe

# As in Django's json_script, so that no title can close the element.
_IN_SCRIPT = {ord(character): f"\\u{ord(character):04X}" for character in "<>&"}


@dataclass(frozen=True)
class Preview:
    title: str
    description: str
    url: str
    image: str
    is_indexed: bool = True
    data: dict[str, Any] = field(default_factory=dict)

    @property
    def data_as_json(self) -> SafeString:
        known = {name: value for name, value in self.data.items() if value}
        written = json.dumps({"@context": "https://schema.org"} | known, cls=DjangoJSONEncoder)
        return mark_safe(written.translate(_IN_SCRIPT))
