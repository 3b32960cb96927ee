import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm, BoundField, CharField
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict
from pydantic.alias_generators import to_snake

from crosshoc_site.foundation.web.refusals import Refusal
from crosshoc_site.foundation.web.schemas import is_blank


class BrowsersField(BoundField):
    """Every form's field, fitted to how browsers and phones behave."""

    @property
    def data(self) -> Any:
        """A browser counts a line break as one character, and sends it as two."""
        sent = super().data
        return sent.replace("\r\n", "\n") if isinstance(sent, str) else sent

    def build_widget_attrs(self, attrs: dict[str, Any], widget: Any = None) -> dict[str, Any]:
        is_code = self.field.widget.attrs.get("autocomplete") == "one-time-code"
        digits = {"inputmode": "numeric"} if is_code else {}
        return super().build_widget_attrs(attrs, widget) | digits


class FormRenderer(TemplatesSetting):
    bound_field_class = BrowsersField
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class ShownTextField(CharField):
    """Text in which something can be seen."""

    def to_python(self, value: Any) -> str:
        text = super().to_python(value) or ""
        return "" if is_blank(text) else text


class NameField(ShownTextField):
    """Unseen characters and extra spaces are dropped, so that they cannot make one name two."""

    def to_python(self, value: Any) -> str:
        text = unicodedata.normalize("NFKC", super().to_python(value))
        return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())


def problems_of(form: BaseForm) -> dict[str, list[str]]:
    errors: dict[str, Any] = form.errors
    return {name: list(messages) for name, messages in errors.items()}


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    """Put what a service refuses beside the field that it names, or else above the form."""
    try:
        yield
    except Refusal as refusal:
        named = (name for name in map(to_snake, refusal.fields) if name in form.fields)
        form.add_error(next(named, None), refusal.message)


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to: nothing, unless it was sent."""
    return request.POST if request.method == "POST" else None
