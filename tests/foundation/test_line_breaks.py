import pytest
from django import forms
from django.urls import get_resolver


def subclasses_of(kind):
    for each in kind.__subclasses__():
        yield each
        yield from subclasses_of(each)


def limited_text_areas():
    assert get_resolver().url_patterns, "Loading the addresses imports every form."
    for form in subclasses_of(forms.BaseForm):
        for name, field in getattr(form, "base_fields", {}).items():
            if isinstance(field.widget, forms.Textarea) and getattr(field, "max_length", None):
                yield form, name, field


@pytest.mark.parametrize(("extra", "fits"), [("", True), ("x", False)])
def test_a_line_break_is_one_character_in_every_text_area(extra, fits):
    found = list(limited_text_areas())
    assert len(found) >= 5
    for form, name, field in found:
        alone = type(
            "Alone", (forms.Form,), {name: field, "default_renderer": form.default_renderer}
        )
        text = "a\r\n" + "b" * (field.max_length - 2) + extra
        assert alone({name: text}).is_valid() == fits, (form, name)
