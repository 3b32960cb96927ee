from typing import Any

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def problems_of(form: BaseForm) -> dict[str, list[str]]:
    errors: dict[str, Any] = form.errors
    return {name: list(messages) for name, messages in errors.items()}
